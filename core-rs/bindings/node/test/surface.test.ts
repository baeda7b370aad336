// What programs import, and the examples in its comments.

import { expect, onTestFinished, test, vi } from 'vitest';
import * as jurat from '../src/index.js';
import * as page from '../src/request.js';
import { base64 } from '../src/wasm.js';
import { fixture, NOW, read } from './sample.js';

const AsyncFunction = (async () => {}).constructor;

function runExample(file: string, scope: Record<string, unknown>): Promise<void> {
  const [, comment = ''] =
    /@example\n(.*?)\*\//s.exec(read(`core-rs/bindings/node/src/${file}`)) ?? [];
  return AsyncFunction(
    ...Object.keys(scope),
    comment.replace(/^ \*/gm, ''),
  )(...Object.values(scope));
}

test('the package exports these names, for good', () => {
  expect(Object.keys(page).sort()).toEqual(['ProofRequestError', 'requestProof']);
  expect(Object.keys(jurat).sort()).toEqual([
    'JuratError',
    'ProofRequestError',
    'requestProof',
    'verifyAttestation',
  ]);
});

test('the module is under 700 KB, and can reach nothing outside itself', () => {
  const bytes = Buffer.from(base64, 'base64');
  expect(bytes.length).toBeLessThan(700_000);
  expect(WebAssembly.Module.imports(new WebAssembly.Module(bytes))).toEqual([]);
});

test('the example of verifyAttestation runs', async () => {
  vi.setSystemTime(NOW * 1000);
  onTestFinished(() => void vi.useRealTimers());
  const log = vi.fn();
  const files = {
    token: fixture('attestation.jws'),
    jwks: fixture('jwks.json'),
    template: fixture('template.json'),
  };
  await runExample('verify.ts', { ...jurat, ...files, nonce: 'n-1', console: { log } });
  expect(log).toHaveBeenCalledWith('Zoë Müller');
});

test('the example of requestProof runs', async () => {
  const origin = 'https://lender.example';
  const postMessage = ({ type, id }: { type: string; id: string }) => {
    const data = { jurat: 1, id, type: type === 'ping' ? 'pong' : 'result', attestation: 'a.b.c' };
    window.dispatchEvent(Object.assign(new Event('message'), { source: window, origin, data }));
  };
  vi.stubGlobal('window', Object.assign(new EventTarget(), { location: { origin }, postMessage }));
  onTestFinished(() => void vi.unstubAllGlobals());
  const fetch = vi.fn();
  await runExample('request.ts', { ...page, template: { v: 1 }, nonce: 'n-1', fetch });
  expect(fetch).toHaveBeenCalledWith('/apply', { method: 'POST', body: 'a.b.c' });
});
