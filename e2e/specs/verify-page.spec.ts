import { test as base, chromium, expect, type Page } from '@playwright/test';
import {
  fixture,
  holderKey,
  NOW,
  resign,
  verifierKey,
} from '../../core-rs/bindings/node/test/sample.ts';
import { startSites } from '../sites/index.ts';
import { findChromium } from '../support/chromium.ts';
import { startVerifier } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';

const JWKS = '**/.well-known/jwks.json';

/** The page of a real verifier, whose key set is replaced by that of the frozen files. */
const test = base.extend<{ page: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async page({}, use) {
    const sites = await startSites();
    const verifier = await startVerifier(sites);
    const args = ['--disable-background-networking', '--disable-component-update'];
    const browser = await chromium.launch({ executablePath: findChromium(), args });
    const page = await browser.newPage({ timezoneId: 'UTC' });
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) =>
        message.text().includes('Content Security Policy') && faults.push(message.text()),
    );
    page.on('request', (request) => request.method() !== 'GET' && faults.push(request.url()));
    await page.clock.setFixedTime(NOW * 1000);
    await page.route(JWKS, (route) => route.fulfill({ body: fixture('jwks.json') }));
    await page.goto(`${verifier.url}/verify`);
    await use(page);
    await Promise.all([browser.close(), verifier.close(), sites.close()]);
    expect(faults).toEqual([]);
  },
});

const paste = (page: Page, text: string) => page.getByLabel('Or paste its text').fill(text);
const verdict = (page: Page) => page.getByRole('status');
const report = (page: Page) => page.locator('#report');

test("opens the first release's files", async ({ page }) => {
  for (const [name, text] of Object.entries({
    'options.jws': 'of-a-later-release',
    'hidden-site.jws': 'one of bank.example, credit.example, savings.example',
    'pages.jws': 'power.example:8443',
    'pages-presentation.jws': 'css:#debt is -250.75, read like 1.234,56 €',
  })) {
    await paste(page, fixture(name));
    await expect(report(page)).toContainText(text);
  }
});

test('shows what a file proves, however it was saved', async ({ page }) => {
  await inspect(page, 'verify-empty');
  const buffer = Buffer.from(
    `\ufeff${fixture('attestation.jws').replace(/.{76}/g, '$&\r\n')}`,
    'utf16le',
  );
  await page
    .getByLabel('choose one')
    .setInputFiles({ name: 'proof.jwt', mimeType: 'text/plain', buffer });
  await expect(verdict(page)).toContainText('Valid attestation');
  for (const text of [
    'bank.example',
    '25 December 2026 at 03:59:59 UTC',
    '$.owner.name is Zoë Müller',
    'The entry balance at bank.example was at least 10,000 on 25 December 2026.',
    'GET /api/account?id=hidden&view=full',
    'The nonce was not checked',
  ]) {
    await expect(report(page)).toContainText(text);
  }
  await expect(page.locator('code', { hasText: '/api/account?id=' }).first()).toBeVisible();
  await inspect(page, 'verify-attestation');
});

test('checks the openings and range proofs of a dropped presentation', async ({ page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'presentation.jwt'));
    return transfer;
  }, fixture('presentation.jws'));
  await page.getByRole('heading', { level: 1 }).dispatchEvent('drop', { dataTransfer });
  await expect(verdict(page)).toContainText('Valid presentation');
  for (const text of [
    '$.address is Große Lindenstraße 12',
    'born at bank.example was on or before 25 December 2008',
    'https://shop.example',
  ]) {
    await expect(report(page)).toContainText(text);
  }
  await page.setViewportSize({ width: 375, height: 800 });
  await inspect(page, 'verify-presentation');

  await paste(
    page,
    await resign(fixture('presentation.jws'), holderKey, { '/claims/0/value': '20000' }),
  );
  await expect(verdict(page)).toContainText('The claim on "$.savings" is not proven');
  await expect(report(page)).toBeEmpty();
});

test('markup in a proof stays text', async ({ page }) => {
  const markup = '<img src=x onerror="document.title=1"><a href="//a.example">&amp;</a>';
  const field = {
    selector: `css:${markup}`,
    type: 'string',
    value: `${markup}\u202e\nProven`,
    context: { before: markup, after: '</dd>' },
  };
  await paste(
    page,
    await resign(fixture('attestation.jws'), verifierKey, {
      '/aud': markup,
      '/mode': 'proxy',
      '/exchanges/0/request/body': [markup, 4],
      '/exchanges/0/fields': [
        field,
        { selector: 'body', type: 'string', value: markup.repeat(50) },
      ],
    }),
  );
  await expect(report(page)).toContainText(`is ${markup}\\u{202e}\\nProven`);
  await expect(verdict(page)).toContainText('could have forged all of this');
  await expect(page.locator('img, a')).toHaveCount(0);
  await page.getByText('Technical details').click();
  await inspect(page, 'verify-markup');
});

test('shows nothing of a proof that fails, and says why', async ({ page }) => {
  const token = fixture('attestation.jws');
  await paste(page, token);
  await expect(verdict(page)).toContainText('Valid attestation');
  await paste(page, await resign(token, holderKey, { '/site': 'other.example' }));
  await expect(verdict(page)).toContainText('The signature is wrong');
  await expect(report(page)).toBeEmpty();
  await inspect(page, 'verify-invalid');

  await paste(page, 'hello');
  await expect(verdict(page)).toContainText('This is not an attestation');
  await page.route(JWKS, (route) => route.abort());
  await paste(page, token);
  await expect(verdict(page)).toContainText('Not checked');
  await page.unroute(JWKS);
  await paste(page, ` ${token}`);
  await expect(verdict(page)).toContainText('Another verifier signed this');
  await paste(page, '');
  await expect(verdict(page)).toBeEmpty();
});
