// New proofs from a real verifier, checked by its /verify page and by the npm package.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verifyAttestation } from 'jurat';
import type { Page } from 'puppeteer-core';
import { fixture } from '../../extension/relying-party/test/sample.ts';
import { PLAIN_VERIFIER } from '../../scripts/lib/artifacts.ts';
import { json } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { expect, test } from '../support/fixtures.ts';
import { BROWSERS, textOf, withTab } from '../support/plain-browsers.ts';
import { execute, startVerifier, type Verifier } from '../support/programs.ts';

const BINDING = ['--audience', 'https://shop.example', '--nonce', 'n-1'];

/** Proves a name and commits to a balance. Returns the attestation's file. */
async function prove(sites: Sites, verifier: Verifier, name = 'proof.jwt'): Promise<string> {
  sites.mount('bench', () => json({ name: 'Zoë Müller', balance: 12500 }));
  const file = join(verifier.folder, name);
  await execute('jurat', [
    ...['prove', sites.url('bench', '/account'), '--mode', 'proxy', '-o', file],
    ...['--verifier', verifier.url, '--cacert', verifier.caFile],
    ...['--reveal', '$.name', '--commit', '$.balance'],
  ]);
  return file;
}

const present = (file: string) =>
  execute('jurat', ['present', file, '--claim', '$.balance >= 10000', ...BINDING]);
const forged = (token: string) => token.replace('.ey', '.eY');

/** Opens /verify. `uploads` gathers every request that could carry a file. */
async function openVerify(page: Page, verifier: Verifier) {
  const uploads: string[] = [];
  page.on('request', (request) => {
    const { pathname, search } = new URL(request.url());
    if (request.method() !== 'GET' || search) uploads.push(pathname);
  });
  await page.goto(`${verifier.url}/verify`);
  let files = 0;
  async function choose(content: string | Buffer, verdict: string): Promise<void> {
    const file = join(verifier.folder, `chosen-${files++}.jwt`);
    writeFileSync(file, content);
    await (await page.$('input#file'))?.uploadFile(file);
    await expect.poll(() => textOf(page, '#verdict')).toContain(verdict);
  }
  return { uploads, choose };
}

for (const browser of BROWSERS) {
  test(`${browser} checks both kinds of proof, and sends neither`, async ({ sites, verifier }) => {
    const file = await prove(sites, verifier);
    const [attestation, presentation] = [readFileSync(file, 'utf8'), await present(file)];
    await withTab(browser, async (page) => {
      const { uploads, choose } = await openVerify(page, verifier);
      expect(await textOf(page, '#where')).toContain('not sent anywhere');
      await choose(attestation, 'Valid attestation');
      expect(await textOf(page, '#report')).toContain('$.name is Zoë Müller');
      await choose(presentation, 'Valid presentation');
      expect(await textOf(page, '#report')).toContain('$.balance is at least 10000');
      await choose(forged(attestation), 'The signature is wrong');
      expect(uploads).toEqual([]);
    });
  });

  test(`${browser} sends a verifier with no module only its own attestations`, async ({
    sites,
  }) => {
    const verifier = await startVerifier(sites, { program: PLAIN_VERIFIER });
    try {
      const file = await prove(sites, verifier);
      const [attestation, presentation] = [readFileSync(file, 'utf8'), await present(file)];
      await withTab(browser, async (page) => {
        const { uploads, choose } = await openVerify(page, verifier);
        expect(await textOf(page, '#where')).toContain('A presentation is never sent');
        await choose(presentation, 'This is a presentation');
        await choose(fixture('attestation.jws'), 'Another verifier signed this');
        await choose(attestation + presentation, 'This is not an attestation');
        expect(uploads).toEqual([]);

        await choose(Buffer.from(`\ufeff${attestation}`, 'utf16le'), 'Valid attestation');
        expect(await textOf(page, '#report')).toContain('$.name is Zoë Müller');
        await choose(forged(attestation), 'The signature is wrong');
        expect(uploads).toEqual(['/verify/report', '/verify/report']);
      });
    } finally {
      await verifier.close();
    }
  });
}

test('the package accepts both keys straight after `keys rotate`', async ({ sites, verifier }) => {
  const nameIn = async (file: string) => {
    const options = { jwks: verifier.jwks, template: null };
    return (await verifyAttestation(readFileSync(file), options)).fields['$.name']?.value;
  };
  const before = await prove(sites, verifier, 'before.jwt');
  expect(await nameIn(before)).toBe('Zoë Müller');
  await execute('jurat-verifier', ['keys', 'rotate', '--data-dir', verifier.dataDir]);
  expect(await nameIn(await prove(sites, verifier, 'after.jwt'))).toBe('Zoë Müller');
  expect(await nameIn(before)).toBe('Zoë Müller');
});
