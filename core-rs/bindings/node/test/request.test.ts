import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { type ProofRequest, requestProof } from '../src/index.js';

const ORIGIN = 'https://lender.example';
const ask = { verifier: new URL('https://verifier.example'), template: { v: 1 }, nonce: 'n-1' };

let page: EventTarget;
let posted: { type: string; id: string }[];

beforeEach(() => {
  vi.useFakeTimers();
  posted = [];
  const postMessage = (message: (typeof posted)[number], target: string) => {
    expect(target).toBe(ORIGIN);
    posted.push(structuredClone(message));
  };
  page = Object.assign(new EventTarget(), { location: { origin: ORIGIN }, postMessage });
  vi.stubGlobal('window', page);
});

afterEach(() => {
  expect(vi.getTimerCount()).toBe(0);
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

function answer(content: object, sender = {}) {
  const data = { jurat: 1, id: posted[0]?.id, ...content };
  page.dispatchEvent(
    Object.assign(new Event('message'), { source: page, origin: ORIGIN, data, ...sender }),
  );
}

test('asks once the extension answers, and waits as long as the user takes', async () => {
  const proof = requestProof({ ...ask, template: new Proxy(ask.template, {}) });
  vi.advanceTimersByTime(250);
  answer({ type: 'pong' });
  answer({ type: 'pong' });
  vi.advanceTimersByTime(3_600_000);
  answer({ type: 'result', attestation: 'a.b.c' });
  expect(await proof).toBe('a.b.c');
  expect(posted.map(({ type }) => type)).toEqual(['ping', 'ping', 'request']);
  expect(posted[2]).toMatchObject({
    jurat: 1,
    verifier: 'https://verifier.example/',
    template: { v: 1 },
    nonce: 'n-1',
  });
});

test("fills a copy of the template's parameters, and refuses an unknown one", async () => {
  const template = { v: 2, parameters: { amount: { type: 'number' } } };
  const proof = requestProof({ ...ask, template, parameters: { amount: '9000' } });
  answer({ type: 'pong' });
  answer({ type: 'result', attestation: 'a.b.c' });
  await proof;
  expect(posted[1]).toMatchObject({ template: { parameters: { amount: { value: '9000' } } } });
  expect(template.parameters.amount).toEqual({ type: 'number' });
  await expect(requestProof({ ...ask, template, parameters: { sum: '1' } })).rejects.toMatchObject({
    code: 'unknown_parameter',
  });
});

test('ignores other frames, origins and requests', async () => {
  const proof = requestProof({ request: 'https://verifier.example/r/1' });
  answer({ type: 'pong' });
  answer({ type: 'result', attestation: 'frame' }, { source: {} });
  answer({ type: 'result', attestation: 'origin' }, { origin: 'https://ads.example' });
  answer({ type: 'result', attestation: 'request', id: 'other' });
  answer({}, { data: null });
  answer({ type: 'result', attestation: 'mine' });
  expect(await proof).toBe('mine');
  expect(posted[1]).toMatchObject({ type: 'request', request: 'https://verifier.example/r/1' });
});

test('says after a second that the extension is missing', async () => {
  const proof = requestProof(ask);
  vi.advanceTimersByTime(1000);
  await expect(proof).rejects.toMatchObject({ code: 'extension_missing', fault: 'user' });
  answer({ type: 'pong' });
  expect(posted.every(({ type }) => type === 'ping')).toBe(true);
});

test("passes on the extension's error", async () => {
  const error = { code: 'site_unreachable', fault: 'network', message: 'Try again.' };
  const proof = requestProof(ask);
  answer({ type: 'pong' });
  answer({ type: 'error', error });
  await expect(proof).rejects.toMatchObject(error);
});

test('a signal cancels the request', async () => {
  const controller = new AbortController();
  const proof = requestProof({ ...ask, signal: controller.signal });
  answer({ type: 'pong' });
  controller.abort();
  await expect(proof).rejects.toMatchObject({ name: 'AbortError' });
  await expect(requestProof({ ...ask, signal: controller.signal })).rejects.toMatchObject({
    name: 'AbortError',
  });
  expect(posted.map(({ type }) => type)).toEqual(['ping', 'request', 'cancel']);
});

test('refuses an incomplete request, and a call outside a page', async () => {
  await expect(requestProof({ ...ask, nonce: '' })).rejects.toMatchObject({
    code: 'invalid_options',
  });
  await expect(requestProof({} as ProofRequest)).rejects.toMatchObject({ code: 'invalid_options' });
  vi.unstubAllGlobals();
  await expect(requestProof(ask)).rejects.toMatchObject({ code: 'not_in_page' });
});
