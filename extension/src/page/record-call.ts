// What the hooks of `fetch` and `XMLHttpRequest` share. It runs in the page's own world.
import { fromByteString, toByteString } from './bytes.ts';
import type { Call } from './calls.ts';
import { CALL_EVENT, MAX_RESPONSE_BYTES } from './recording.ts';

const MAX_BODY_BYTES = 64 << 10;
const NEVER_DATA =
  /^\s*(image|audio|video|font)\/|^\s*(application\/wasm|text\/(css|event-stream))/i;
const TEXT = /^\s*text\/|json|xml|script/i;

export type Sent = Pick<
  Call,
  'method' | 'url' | 'headers' | 'body' | 'mode' | 'withCookies' | 'sentAt'
>;
export type Answered = Pick<Call, 'url' | 'status' | 'responseHeaders' | 'content'> & {
  redirected: boolean;
};

export const hasBody = (method: string): boolean => method !== 'GET' && method !== 'HEAD';

export const mayHoldData = (type: string | null): boolean => !NEVER_DATA.test(type ?? '');

/** Whether a body that starts so is worth keeping. Sites also send JSON without saying so. */
export const isData = (type: string | null, start: string): boolean =>
  TEXT.test(type ?? '') || /^(\xef\xbb\xbf)?\s*([{[<]|$)/.test(start.slice(0, 1024));

/** Reads a body to its end. It gives up, and lets the stream go, when `wanted` or `stop` says so. */
export async function readBody(
  body: ReadableStream<Uint8Array> | null,
  wanted: (soFar: string) => boolean,
  stop?: AbortSignal,
): Promise<string | undefined> {
  if (!body) return '';
  const reader = body.getReader();
  const giveUp = () => void reader.cancel().catch(() => {});
  stop?.addEventListener('abort', giveUp);
  let content = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    content += toByteString(part.value);
    if (!wanted(content)) return void giveUp();
  }
  return stop?.aborted ? undefined : content;
}

/**
 * What a request sends, read from a copy that is made at once. Rejects if a proof could not send the
 * same: its body is too long, or is not UTF-8.
 */
export async function sentBy(request: Request): Promise<Sent> {
  const { method, url, mode, credentials } = request;
  const isOwn = new URL(url).origin === window.origin;
  const sent: Sent = {
    method,
    url,
    headers: [...request.headers],
    mode: mode === 'navigate' ? undefined : mode,
    withCookies: credentials === 'include' || (credentials === 'same-origin' && isOwn),
    sentAt: Date.now(),
  };
  if (!hasBody(method)) return sent;
  const copy = request.clone();
  // In Firefox a request has no stream.
  const stream = copy.body === undefined ? (await copy.blob()).stream() : copy.body;
  const content = await readBody(stream, ({ length }) => length <= MAX_BODY_BYTES);
  if (content === undefined) throw new RangeError('The body is too long to send again.');
  const exactly = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  return { ...sent, body: exactly.decode(fromByteString(content)) };
}

/** Hands a call to the extension, as the request that got its answer, since a proof follows no redirect. */
export function publish(sent: Sent, { redirected, content, ...answered }: Answered): void {
  // A redirect may or may not have turned it into a GET, and no script is told which.
  if (redirected && hasBody(sent.method)) return;
  const url = answered.url || sent.url;
  // The page's headers were meant for the origin that it named.
  if (new URL(url).origin !== new URL(sent.url).origin) return;
  const fits = content !== undefined && content.length <= MAX_RESPONSE_BYTES;
  const call: Call = { ...sent, ...answered, url, content: fits ? content : undefined };
  document.dispatchEvent(new CustomEvent(CALL_EVENT, { detail: JSON.stringify(call) }));
}
