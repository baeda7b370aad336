import { expect, test } from 'vitest';
import type { Call } from '../page/calls.ts';
import { partsOf, requestOf, type Surroundings } from './credentials.ts';
import { toSource } from './source.ts';

const call = (changes: Partial<Call>): Call => ({
  method: 'GET',
  url: 'https://bank.example/api',
  headers: [],
  withCookies: true,
  sentAt: 1,
  status: 200,
  responseHeaders: [],
  ...changes,
});

function allHeaders(source: Call, around: Partial<Surroundings>, overrides = {}) {
  const usual = {
    page: 'https://bank.example',
    calls: [],
    cookies: [],
    userAgent: 'UA',
    clientHints: [],
    languages: ['de'],
  };
  const sent = toSource(source, new Uint8Array());
  return Object.fromEntries(
    requestOf(sent, partsOf(sent, { ...usual, ...around }, overrides)).headers,
  );
}

function headers(...given: Parameters<typeof allHeaders>) {
  const sent = Object.entries(allHeaders(...given));
  return Object.fromEntries(sent.filter(([name]) => !name.startsWith('Sec-Fetch-')));
}

test.each([
  ['https://bank.example', 'same-origin'],
  ['https://bank.example:8443', 'same-site'],
  ['https://blog.bank.example', 'same-site'],
  ['https://advert.example', 'cross-site'],
])('a call from %s is sent as %s, whatever it says', (frame, site) => {
  const sent = allHeaders(call({ frame, headers: [['sec-fetch-site', 'none']] }), {});
  const values = Object.entries(sent).filter(([name]) => /^sec-fetch-site$/i.test(name));
  expect(values).toEqual([['Sec-Fetch-Site', site]]);
});

test('a token is replaced by the newest one that the same origin accepted', () => {
  const bearer = (token: string, changes: Partial<Call>) =>
    call({ headers: [['authorization', token]], ...changes });
  const calls = [
    bearer('Bearer second', { sentAt: 2 }),
    bearer('Bearer third', { sentAt: 3 }),
    bearer('Bearer refused', { sentAt: 4, status: 401 }),
    bearer('Bearer elsewhere', { sentAt: 5, url: 'https://chat.example/' }),
    bearer('Basic refresh', { sentAt: 6 }),
  ];
  expect(headers(bearer('Bearer first', {}), { calls }).authorization).toBe('Bearer third');
});

test('tracking is left out unless the user asks for it', () => {
  const source = call({
    headers: [
      ['traceparent', '00'],
      ['If-None-Match', 'x'],
      ['accept', 'application/json'],
    ],
  });
  const around: Partial<Surroundings> = {
    cookies: [
      ['_ga_X1', '1'],
      ['sid', 'YQ=='],
      ['_gateway', '2'],
      ['_fbp', '3'],
    ],
  };
  expect(headers(source, around)).toEqual({
    accept: 'application/json',
    'User-Agent': 'UA',
    Cookie: 'sid=YQ==; _gateway=2',
  });
  expect(headers(source, around, { 'cookie:_fbp': true, 'cookie:sid': false }).Cookie).toBe(
    '_gateway=2; _fbp=3',
  );
});

test('Accept-Language is left out unless the user asks for it, also if the page set it', () => {
  const own = call({ headers: [['accept-language', 'fr']] });
  expect(headers(own, {})).toEqual({ 'User-Agent': 'UA', Accept: '*/*' });
  expect(headers(own, {}, { 'header:accept-language': true })['accept-language']).toBe('fr');
});

test('Origin is sent where a browser sends it', () => {
  expect(headers(call({ method: 'POST' }), {}).Origin).toBe('https://bank.example');
  expect(headers(call({ url: 'https://api.bank.example/' }), {}).Origin).toBe(
    'https://bank.example',
  );
});

test('a call cannot bring headers that only the browser may set', () => {
  const forged = call({
    method: 'POST',
    frame: 'https://blog.bank.example',
    headers: [
      ['origin', 'https://bank.example'],
      ['Referer', 'https://bank.example/pay'],
      ['Sec-Fetch-Site', 'same-origin'],
      ['Proxy-Authorization', 'x'],
      ['X-HTTP-Method-Override', 'TRACE'],
      ['X-Requested-With', 'fetch'],
    ],
  });
  expect(headers(forged, {}, { 'header:referer': true })).toEqual({
    'X-Requested-With': 'fetch',
    'User-Agent': 'UA',
    Accept: '*/*',
    Origin: 'https://blog.bank.example',
    Referer: 'https://blog.bank.example/',
  });
});

test('a call takes no token from a frame of another origin', () => {
  const page = 'https://outer.example';
  const forged = call({ frame: page, headers: [['authorization', 'Bearer guess']] });
  const framed = call({
    frame: 'https://bank.example',
    sentAt: 2,
    headers: [['authorization', 'Bearer real']],
  });
  expect(headers(forged, { page, calls: [framed] }).authorization).toBe('Bearer guess');
});
