// Gives all requests of a proof the same credentials, so that it can say that one login made them.
import { CREDENTIAL_HEADER, METHOD_HEADER, type Part, schemeOf } from './credentials.ts';
import type { Source } from './source.ts';

/** These belong to one request, and say nothing of who made it. */
const ROUTINE_HEADER =
  /^(accept(-language)?|cache-control|content-type|origin|pragma|priority|referer|sec-.*|user-agent)$/i;

interface Request {
  source: Source;
  parts: Part[];
}

const ofKind = (kind: Part['kind'], { parts }: Request) =>
  parts.filter((part) => part.kind === kind);

/** The cookies of all, unless one name has two values, as it can for two paths. */
function commonCookies(requests: Request[]): Part[] | undefined {
  const common: Part[] = [];
  for (const cookies of requests.map((request) => ofKind('cookie', request))) {
    const known = new Set(common.map(({ id }) => id));
    const valuesIn = (parts: Part[], wanted: string) =>
      JSON.stringify(parts.filter(({ id }) => id === wanted).map(({ value }) => value));
    if (cookies.some(({ id }) => known.has(id) && valuesIn(common, id) !== valuesIn(cookies, id))) {
      return undefined;
    }
    common.push(...cookies.filter(({ id }) => !known.has(id)));
  }
  return common;
}

/** The request's headers, with the newest value of each token and those that it lacks. */
function headersOf(request: Request, peers: Request[], isTemplated: boolean): Part[] {
  const newestFirst = peers
    .toSorted((a, b) => b.source.sentAt - a.source.sentAt)
    .flatMap((peer) => ofKind('header', peer));
  const renewed = (own: Part) =>
    newestFirst.find(({ id, value }) => id === own.id && schemeOf(value) === schemeOf(own.value));
  const headers = ofKind('header', request).map((own) =>
    CREDENTIAL_HEADER.test(own.name) ? (renewed(own) ?? own) : own,
  );
  // Another header could change the answer, so it is added only where a template lists it.
  const mayAdd = (name: string) =>
    isTemplated
      ? !ROUTINE_HEADER.test(name) && !METHOD_HEADER.test(name)
      : CREDENTIAL_HEADER.test(name);
  for (const other of newestFirst) {
    if (mayAdd(other.name) && !headers.some(({ id }) => id === other.id)) headers.push(other);
  }
  return headers;
}

/**
 * The parts of each request. Only calls of one origin, to one origin and in one container share
 * theirs, since a page can make up a call. The caller takes out what a template does not list.
 */
export function withOneLogin(requests: Request[], page: string, isTemplated: boolean): Part[][] {
  const loginOf = ({ source: { frame = page, url, store, thirdParty } }: Request) =>
    JSON.stringify([frame, new URL(url).origin, store, thirdParty]);
  return requests.map((request) => {
    const peers = requests.filter((other) => loginOf(other) === loginOf(request));
    const cookies = commonCookies(peers) ?? ofKind('cookie', request);
    return [...headersOf(request, peers, isTemplated), ...cookies];
  });
}
