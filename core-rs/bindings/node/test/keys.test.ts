// Key sets at a URL: how long a copy is kept, and when it is fetched again.

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { calculateJwkThumbprint, exportJWK, generateKeyPair } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { verifyAttestation } from '../src/index.js';
import { fixture, NOW, resign } from './sample.js';

vi.setConfig({ testTimeout: 60_000 });

const token = fixture('attestation.jws');

/** Serves the frozen key set on loopback. A test may replace `answer`. */
async function startVerifier() {
  const keys: object[] = JSON.parse(fixture('jwks.json')).keys;
  const server = createServer((_, response) => {
    verifier.fetches++;
    verifier.answer(response, JSON.stringify({ keys }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  // A port may be used again, and the package keeps a copy for each URL.
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${crypto.randomUUID()}`;
  const verifier = {
    url,
    keys,
    fetches: 0,
    answer: (response: ServerResponse, text: string): unknown => response.end(text),
    check: (proof: string, jwks: string | URL = url) =>
      verifyAttestation(proof, { jwks, template: null, now: new Date(NOW * 1000) }).then(
        () => 'ok',
        (error) => error.code,
      ),
  };
  return verifier;
}

/** A new public key, and a token that it signed. */
async function newKey() {
  const { privateKey, publicKey } = await generateKeyPair('ES256', { extractable: true });
  const jwk = await exportJWK(publicKey);
  const kid = await calculateJwkThumbprint(jwk);
  const signed = await resign(token, await exportJWK(privateKey), {}, { '/kid': kid });
  return { jwk: { ...jwk, kid }, signed };
}

test('a set is fetched once, and again after ten minutes, which ends a revoked key', async () => {
  const verifier = await startVerifier();
  expect(await verifier.check(token)).toBe('ok');
  verifier.keys.length = 0;
  expect(await verifier.check(token, new URL(verifier.url))).toBe('ok');
  expect(verifier.fetches).toBe(1);

  const real = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => real() + 600_000);
  onTestFinished(() => clock.mockRestore());
  expect(await verifier.check(token)).toBe('unknown_key');
});

test('a token passes straight after a rotation, also if a stranger has just caused a fetch', async () => {
  const verifier = await startVerifier();
  const [first, second] = [await newKey(), await newKey()];
  expect(await verifier.check(token)).toBe('ok');
  verifier.keys.unshift(first.jwk);
  expect(await verifier.check(first.signed)).toBe('ok');

  expect(await verifier.check(second.signed)).toBe('unknown_key');
  verifier.keys.unshift(second.jwk);
  expect(await verifier.check(second.signed)).toBe('ok');
  expect(await verifier.check(token)).toBe('ok');
});

test('an answer that left the verifier before a rotation does not refuse the new key', async () => {
  const verifier = await startVerifier();
  const [next, { answer }] = [await newKey(), verifier];
  const held = new Promise<() => unknown>((resolve) => {
    verifier.answer = (response, text) => resolve(() => answer(response, text));
  });
  const early = verifier.check(token);
  const release = await held;
  verifier.answer = answer;
  verifier.keys.unshift(next.jwk);
  const late = verifier.check(next.signed);
  release();
  expect([await early, await late]).toEqual(['ok', 'ok']);
});

test('many tokens with unknown keys share one fetch', async () => {
  const verifier = await startVerifier();
  const strangers = await Promise.all(Array.from({ length: 50 }, newKey));
  const codes = await Promise.all(strangers.map(({ signed }) => verifier.check(signed)));
  expect(new Set(codes)).toEqual(new Set(['unknown_key']));
  expect(verifier.fetches).toBe(1);
});

test.each<[string, (response: ServerResponse, text: string) => unknown]>([
  ['an error', (response, text) => response.writeHead(404).end(text)],
  ['a redirect', (response, text) => response.writeHead(302, { Location: '/' }).end(text)],
  ['a page', (response) => response.end('<h1>Down for repairs</h1>')],
  ['over 1 MiB', (response, text) => response.end(text + ' '.repeat(1 << 20))],
])('an answer that is %s is the network’s fault, and the last copy stays', async (_, answer) => {
  const verifier = await startVerifier();
  expect(await verifier.check(token)).toBe('ok');
  verifier.answer = answer;
  await expect(
    verifyAttestation((await newKey()).signed, { jwks: verifier.url, template: null }),
  ).rejects.toMatchObject({ code: 'jwks_unreachable', fault: 'network' });
  expect(await verifier.check(token)).toBe('ok');
});
