// New proofs from a real verifier, checked by its /verify page and by the npm package.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verifyAttestation } from 'jurat';
import type { Page } from 'puppeteer-core';
import { fixture } from '../../core-rs/bindings/node/test/sample.ts';
import { PLAIN_VERIFIER } from '../../scripts/lib/artifacts.ts';
import { json } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { expect, test } from '../support/fixtures.ts';
import { BROWSERS, textOf, withTab } from '../support/plain-browsers.ts';
import { execute, startVerifier, type Verifier } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';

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
      expect(await textOf(page, '#report')).toContain('was at least 10,000');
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

test('a landlord reads the balance by its caption, which the limit cannot borrow', async ({
  sites,
  verifier,
  user,
}) => {
  const body = `<!doctype html><div id="sums"><p><b>Available balance</b><b>3.250,00 €</b></p>
    <p><b>Credit limit</b><b class="css-1q2w3e">9.000,00 €</b></p></div>`;
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  sites.mount('bench', () => ({ status: 200, headers, body }));
  const file = join(verifier.folder, 'proof.jwt');
  const twoMore = '~ :not(br, img, svg) ~ :not(br, img, svg)';
  const card = `css:#sums > p:first-child:has(> *):not(:has(> * ${twoMore}))`;
  await execute('jurat', [
    ...['prove', sites.url('bench', '/savings'), '--mode', 'proxy', '-o', file, ...BINDING],
    ...['--verifier', verifier.url, '--cacert', verifier.caFile],
    ...['--reveal', `${card} > :first-child:not(:has(${twoMore}))`],
    ...['--claim', `${card} text:Available balance{} >= 3000`],
    ...['--claim', 'css:b.css-1q2w3e >= 8000'],
  ]);
  const printed = await execute('jurat', ['verify', file, '--jwks', verifier.jwks]);
  expect(printed).toMatch(/\n"Available balance" at \S+ was at least 3,000 € on \d+ \w+ \d{4}\./);

  const page = await user.visit(`${verifier.url}/verify`);
  await page.getByLabel('choose one').setInputFiles(file);
  await expect(page.locator('.sentence > div > div')).toHaveText([
    /^Available balance at \S+ was at least 3,000 € on \d+ \w+ \d{4}\.$/,
    /^An unlabelled value at \S+ was at least 8,000 €/,
  ]);
  const inView = await page.locator('main').innerText();
  expect(inView).not.toMatch(/css|n-1|proxy/);
  expect(inView).toContain('could have forged all of this');
  await inspect(page, 'verify-caption');
  await page.getByText('Technical details').click();
  await expect(page.getByText('css:b.css-1q2w3e')).toBeVisible();
});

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
