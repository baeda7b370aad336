export type Mode = 'mpc' | 'split' | 'proxy';
export const MODES: Mode[] = ['mpc', 'split', 'proxy'];

/** What is asked, what is answered, and what is disclosed of both. */
export interface Workload {
  requestBytes: number;
  response: Buffer;
  reveal: string[];
  claims?: string[];
}

export function head(type: string, length: number, extra = ''): string {
  return `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\n${extra}Content-Length: ${length}\r\n\r\n`;
}

/** A JSON response of exactly `bytes`, head included. Its `balance` comes after all the filler. */
function jsonResponse(bytes: number): Buffer {
  const [start, end] = ['{"filler":"', '","balance":12345.67}'];
  const headOf = (length: number) => head('application/json', length, 'X-Hidden: h\r\n');
  let length = bytes - headOf(bytes).length;
  while (headOf(length + 1).length + length < bytes) length++;
  const filler = 'x'.repeat(length - start.length - end.length);
  return Buffer.from(headOf(length) + start + filler + end);
}

const WHOLE_REQUEST = 'request:header:X-Filler';

/** The peer's workload: every byte but one in each direction is opened through the proof. */
export function opened(requestBytes: number, responseBytes: number): Workload {
  return { requestBytes, response: jsonResponse(responseBytes), reveal: [WHOLE_REQUEST, 'body'] };
}

/** Nothing of the response stays hidden. */
export function wholly(responseBytes: number): Workload {
  return { ...opened(1024, responseBytes), reveal: [WHOLE_REQUEST, 'body', 'header:*'] };
}

/** One JSON field, at the very end of the response. */
export function lastField(responseBytes: number): Workload {
  return { ...opened(1024, responseBytes), reveal: ['$.balance'] };
}

/** The headers that make a GET of `/` at this authority exactly `bytes` long. */
export function fillingHeaders(authority: string, bytes: number): [string, string][] {
  const fixed = ['GET / HTTP/1.1', `Host: ${authority}`, 'X-Hidden: h', 'X-Filler: '];
  const text = [...fixed, 'Accept-Encoding: identity', 'Connection: close', '', ''].join('\r\n');
  return [
    ['X-Hidden', 'h'],
    ['X-Filler', 'x'.repeat(bytes - text.length)],
  ];
}
