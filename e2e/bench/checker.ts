// How long the npm package takes to check a proof, and the size of its module.
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { fixture, NOW } from '../../core-rs/bindings/node/test/sample.ts';
import { table } from './report.ts';

const RUNS = 21;

export async function checker(): Promise<void> {
  // The package may have been built only just now.
  const { verifyAttestation } = await import('jurat');
  const keys = { jwks: fixture('jwks.json'), now: new Date(NOW * 1000) };
  const binding = { audience: 'https://lender.example', nonce: 'n-1' };
  const presentation = fixture('presentation.jws');
  const body = Buffer.from(presentation.split('.')[1] ?? '', 'base64url');
  const claims: unknown[] = JSON.parse(body.toString()).claims;
  const cases = [
    {
      name: 'an attestation, with a template',
      token: fixture('attestation.jws'),
      options: { ...keys, ...binding, template: fixture('template.json') },
    },
    {
      name: `a presentation with ${claims.length} range proofs`,
      token: presentation,
      options: { ...keys, template: null },
    },
  ];
  const rows = [];
  for (const { name, token, options } of cases) {
    const times = [];
    for (let run = 0; run <= RUNS; run++) {
      const start = performance.now();
      await verifyAttestation(token, options);
      times.push(performance.now() - start);
    }
    const [first = 0, ...later] = times;
    const median = later.sort((a, b) => a - b)[RUNS >> 1] ?? 0;
    rows.push([name, `${first.toFixed(0)} ms`, `${median.toFixed(1)} ms`]);
  }
  table('The checker', ['proof', 'first call', 'later calls'], rows);

  const { base64 } = await import(new URL('wasm.js', import.meta.resolve('jurat')).href);
  const sizes = [
    Buffer.from(base64, 'base64'),
    base64,
    gzipSync(base64),
    brotliCompressSync(base64),
  ];
  table(
    "The checker's module",
    ['the module', 'as a script', 'that with gzip', 'with Brotli'],
    [sizes.map(({ length }) => `${Math.round(length / 1e3)} KB`)],
  );
}
