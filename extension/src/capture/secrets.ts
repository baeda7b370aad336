import type { Exchange } from '../shared/protocol.ts';

const SECRET_NAME = /token|secret|passw|session|api[-_]?key|[cx]srf|bearer|signature|\bauth\b/i;
const JWT = /eyJ[\w-]{8,}\.[\w-]{8,}/;

/** Long, and switching between digits and cases too often to be words or a number. */
function isRandom(word: string): boolean {
  if (/^[\da-f]{32,}$/i.test(word)) return true;
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return runs.length > word.length / 3;
}

export function looksLikeSecret(name: string, value: string): boolean {
  if (JWT.test(value) || (SECRET_NAME.test(name) && value.length >= 8)) return true;
  if (/(token|secret|passw\w*|[cx]srf\w*)["']?\s*[:=]\s*["']?[^\s"'&]{4}/i.test(value)) return true;
  return (value.match(/[\w+=-]{20,}/g) ?? []).some(isRandom);
}

/** The shown values that may give away a login. `credentials` are those that the request holds. */
export function suspectValues(exchanges: Exchange[], credentials: string[]): string[] {
  const shown = exchanges.flatMap(({ request, fields }) => [
    ...fields.map(({ selector, value }) => [selector, value]),
    ...request.path.map((segment) => ['', segment]),
    ...request.query,
    ...request.headers.filter(([name]) => !/^host$/i.test(name)),
    ...(Array.isArray(request.body) ? request.body : []).map((part) => ['', part]),
  ]);
  const isCredential = (value: string) => credentials.some((known) => value.includes(known));
  const suspects = shown.flatMap(([name, value]) =>
    typeof value === 'string' && (isCredential(value) || looksLikeSecret(String(name), value))
      ? [value]
      : [],
  );
  return [...new Set(suspects)];
}
