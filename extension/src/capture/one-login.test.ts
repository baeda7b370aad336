import { expect, test } from 'vitest';
import type { Call } from '../page/calls.ts';
import type { Header } from '../shared/protocol.ts';
import { partsOf, requestOf } from './credentials.ts';
import { withOneLogin } from './one-login.ts';
import { toSource } from './source.ts';

const page = 'https://bank.example';

function request(changes: Partial<Call>, cookies: Record<string, string> = {}) {
  const call = { method: 'GET', url: `${page}/api`, headers: [], withCookies: true, sentAt: 1 };
  const source = toSource(
    { ...call, status: 200, responseHeaders: [], ...changes },
    Uint8Array.of(),
  );
  const around = { page, calls: [], userAgent: 'UA', clientHints: [], languages: [] };
  return { source, parts: partsOf(source, { ...around, cookies: Object.entries(cookies) }) };
}

/** The value of one header in each request. */
function sent(name: string, requests: ReturnType<typeof request>[], isTemplated = false) {
  const shared = withOneLogin(requests, page, isTemplated);
  return requests.map(({ source }, index) =>
    new Map(requestOf(source, shared[index] ?? []).headers).get(name),
  );
}

const bearer = (token: string): Header[] => [['Authorization', `Bearer ${token}`]];

test('cookies of two paths go with both requests, in one order', () => {
  const requests = [request({}, { api: '1', sid: '2' }), request({}, { web: '3', sid: '2' })];
  expect(sent('Cookie', requests)).toEqual(['api=1; sid=2; web=3', 'api=1; sid=2; web=3']);
});

test('a cookie with a value for each path stays as it is', () => {
  const requests = [request({}, { sid: '1' }), request({}, { sid: '2', web: '3' })];
  expect(sent('Cookie', requests)).toEqual(['sid=1', 'sid=2; web=3']);
});

test('the newest token goes with every request', () => {
  const [old, fresh] = [{ headers: bearer('old') }, { headers: bearer('new'), sentAt: 2 }];
  expect(sent('Authorization', [request(old), request(fresh), request({})])).toEqual(
    Array(3).fill('Bearer new'),
  );
});

test('another header is added only for a template, and never one that changes the method', () => {
  const headers: Header[] = [
    ['X-Tenant', '7'],
    ['X-HTTP-Method-Override', 'DELETE'],
    ['Content-Type', 'text/plain'],
  ];
  const requests = [request({ headers }), request({})];
  expect(sent('X-Tenant', requests)).toEqual(['7', undefined]);
  expect(sent('X-Tenant', requests, true)).toEqual(['7', '7']);
  expect(sent('X-HTTP-Method-Override', requests, true)).toEqual(['DELETE', undefined]);
  expect(sent('Content-Type', requests, true)).toEqual(['text/plain', undefined]);
});

test.each([
  { frame: 'https://ads.example' },
  { url: 'https://blog.bank.example/' },
  { store: 'firefox-container-2' },
])('a call with %o borrows no login', (apart) => {
  const requests = [request({ headers: bearer('a') }, { sid: '1' }), request(apart)];
  expect(sent('Authorization', requests, true)).toEqual(['Bearer a', undefined]);
  expect(sent('Cookie', requests, true)).toEqual(['sid=1', undefined]);
});
