import { fromByteString } from '../page/bytes.ts';
import type { Call } from '../page/calls.ts';
import { ProblemError } from '../shared/problem.ts';
import type { Header } from '../shared/protocol.ts';

/** A request that can be proven, with the answer that it got in the browser. */
export interface Source extends Omit<Call, 'content'> {
  /** The same for every repeat of the request. */
  key: string;
  bytes: Uint8Array;
  /** The page itself, not a call that it made. */
  isDocument: boolean;
  /** Present if the browser went to it: where it is shown, and the origin that led there, if any. */
  navigation?: { into: 'document' | 'frame' | 'iframe'; from?: string };
}

export const headerValue = (headers: Header[], name: string) =>
  headers.find(([known]) => known.toLowerCase() === name)?.[1];

export const contentTypeOf = (source: Source) =>
  headerValue(source.responseHeaders, 'content-type') ?? '';

export const isSuccess = ({ status }: { status: number }) => status >= 200 && status < 300;

/** Whether sending it again can change nothing on the site. */
export const isSafe = ({ method }: { method: string }) => method === 'GET' || method === 'HEAD';

export function toSource(
  call: Omit<Call, 'content'>,
  bytes: Uint8Array,
  isDocument = false,
): Source {
  const url = call.url.replace(/#.*/s, '');
  return { ...call, url, key: JSON.stringify([call.method, url, call.body]), bytes, isDocument };
}

/** The newest successful answer to each distinct request, newest first. */
export function sourcesOf(calls: Call[]): Source[] {
  const newest = new Map<string, Source>();
  for (const { content, ...call } of calls.toSorted((a, b) => b.sentAt - a.sentAt)) {
    if (!content || !isSuccess(call)) continue;
    const source = toSource(call, fromByteString(content));
    if (!newest.has(source.key)) newest.set(source.key, source);
  }
  return [...newest.values()];
}

/** A short name that tells a request from the page's others. */
export function nameOf(source: Source): string {
  if (source.isDocument) return 'This page';
  const operation = /\b(?:query|mutation)\s+(\w+)|"operationName":\s*"(\w+)"/.exec(
    source.body ?? '',
  );
  const name = operation?.[1] ?? operation?.[2];
  return `${source.method} ${new URL(source.url).pathname}${name ? ` (${name})` : ''}`;
}

const REFUSALS: Record<number, string> = {
  204: 'no_content',
  401: 'unauthorized',
  403: 'forbidden',
  429: 'rate_limited',
};

/** Throws, with the prover's code for it, unless the site answered with content. */
export function expectContent(source: Source): Source {
  const { status, responseHeaders } = source;
  const fail = (code: string, answer: unknown) =>
    new ProblemError(code, 'site', `the site answered ${answer}`);
  if (responseHeaders.some(([name]) => /^(cf-mitigated|x-amzn-waf-action)$/i.test(name))) {
    throw fail('bot_challenge', status);
  }
  // A script is not shown the status of a redirect.
  if (status === 0) throw fail('redirected', 'with a redirect');
  if (status === 204 || !isSuccess(source)) throw fail(REFUSALS[status] ?? 'site_status', status);
  return source;
}
