import type { Page } from 'puppeteer-core';
import type { SiteName, Sites } from '../sites/index.ts';
import { type Firefox, launchFirefox } from '../support/firefox.ts';
import { test as base, expect, provenRequests } from '../support/fixtures.ts';
import { cell, expectTableProof } from '../support/table.ts';

const test = base.extend<{ firefox: Firefox }>({
  async firefox({ sites, tap }, use) {
    const firefox = await launchFirefox({ sites, verifier: tap.url });
    await use(firefox);
    await firefox.close();
  },
});

const textOf = (page: Page) => page.evaluate(() => document.body.textContent);
const shows = (page: Page, text: string) =>
  expect.poll(() => textOf(page), { timeout: 90_000 }).toContain(text);

async function click(page: Page, name: string) {
  const control = `::-p-xpath(//*[self::button[not(@disabled)] or self::label][contains(., "${name}")])`;
  await page.bringToFront();
  await (await page.waitForSelector(control))?.click();
}

async function visit(firefox: Firefox, url: string): Promise<Page> {
  const page = await firefox.browser.newPage();
  await page.goto(url);
  return page;
}

async function logIn(firefox: Firefox, sites: Sites, site: SiteName): Promise<Page> {
  const page = await visit(firefox, sites.url(site, '/login'));
  await Promise.all([page.waitForNavigation(), click(page, 'Log in')]);
  return page;
}

async function point(page: Page, selector: string): Promise<void> {
  const bar = await page.waitForSelector('html > div >>> [role=dialog]');
  expect(await bar?.evaluate((element) => getComputedStyle(element).position)).toBe('fixed');
  await page.click(selector);
}

async function pick(firefox: Firefox, page: Page, selector: string): Promise<Page> {
  await firefox.clickInPopup(page, 'Prove this page');
  await point(page, selector);
  return firefox.pageAt(firefox.url('app.html#prove'));
}

/** The newest attestation in the history. */
function stored({ home }: Firefox): Promise<string> {
  return home.evaluate(async () => {
    const settled = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) =>
        request.addEventListener('success', () => resolve(request.result)),
      );
    const database = await settled(indexedDB.open('jurat'));
    const [proof] = await settled(database.transaction('proofs').objectStore('proofs').getAll());
    return proof.attestation;
  });
}

test('Firefox proves a page with no shared memory, after its window is closed', async ({
  firefox,
  sites,
  tap,
  check,
}) => {
  expect(await firefox.home.evaluate('typeof SharedArrayBuffer')).toBe('undefined');
  const window = await pick(firefox, await logIn(firefox, sites, 'bank'), '#balance');
  await shows(window, '€12,345.60');
  await click(window, 'Review');
  await shows(window, 'Data');

  const release = tap.hold();
  await click(window, 'Make the proof');
  await shows(window, 'Making your proof');
  await window.close();
  release();
  const badge = () => firefox.home.evaluate('browser.action.getBadgeText({})');
  await expect.poll(badge, { timeout: 90_000 }).toBe('✓');

  const [exchange] = (await check(await stored(firefox))).exchanges;
  expect(exchange?.fields).toMatchObject([{ selector: 'css:#balance', value: '€12,345.60' }]);
  const session = String(provenRequests(sites)[0]?.headers.cookie).replace('session=', '');
  expect(tap.received().includes(session)).toBe(false);
});

test('Firefox proves three cells of a row, one of them hidden, that pass a template', async ({
  firefox,
  sites,
  verifier,
  tap,
}) => {
  const page = await logIn(firefox, sites, 'bank');
  await page.goto(sites.url('bank', '/accounts'));
  const window = await pick(firefox, page, cell(2, 3));
  await shows(window, 'Balance (Savings)');
  await click(window, 'Prove a fact');
  await (await window.waitForSelector('input[type=number]'))?.type('20000');
  for (const [column, text] of [
    [1, 'Account Savings'],
    [2, 'Holder (Savings)'],
  ] as const) {
    await click(window, 'Pick another value');
    await page.bringToFront();
    await point(page, cell(2, column));
    await shows(window, text);
  }
  // A caption respells its value's selector, and the template has none.
  for (const box of await window.$$('.choice .check input')) await box.click();
  await click(window, 'Review');
  await shows(window, '#accounts fits 1 tag');
  await click(window, 'Make the proof');
  await shows(window, 'Your proof is ready');
  await expectTableProof(await stored(firefox), verifier, tap);
});

test('Firefox finds a value in a GraphQL call, and sends a partitioned cookie', async ({
  firefox,
  sites,
  check,
}) => {
  const page = await logIn(firefox, sites, 'payroll');
  await shows(page, '72.000,00');
  const window = await pick(firefox, page, '#salary');
  await click(window, 'Reload the page');
  await shows(window, '72000');
  for (const name of ['Review', 'Send it again', 'Make the proof']) await click(window, name);
  await shows(window, 'Your proof is ready');
  const [exchange] = (await check(await stored(firefox))).exchanges;
  expect(exchange?.fields).toMatchObject([{ value: '72000' }]);
});

test('Firefox answers the lender, or declines', async ({ firefox, sites }) => {
  await logIn(firefox, sites, 'bank');
  const page = await visit(firefox, sites.url('lender'));
  await firefox.clickInPopup(page, 'Let this site ask for proofs');
  const scripts = () => firefox.home.evaluate('browser.scripting.getRegisteredContentScripts()');
  await expect.poll(scripts).toMatchObject([{ id: 'bridge' }]);

  async function apply() {
    await click(page, 'Prove it with Jurat');
    const window = await firefox.pageAt(firefox.url('app.html#ask'));
    await shows(window, 'lender.example asks for a proof');
    return window;
  }
  await (await apply()).close();
  await shows(page, 'declined');

  const window = await apply();
  await click(window, 'Continue');
  await shows(window, 'Zoë Müller');
  await click(window, 'Prove and send');
  await shows(page, 'Approved. Thank you, Zoë Müller.');
  await shows(window, 'It was sent to lender.example');
  await window.close();
  await expect.poll(() => firefox.home.evaluate('browser.action.getBadgeText({})')).toBe('');
});

test('Firefox lists the values of a page that its JSON viewer shows', async ({
  firefox,
  sites,
}) => {
  const page = await logIn(firefox, sites, 'bank');
  await page.click('a[href="/api/account"]');
  const loading = () =>
    firefox.home.evaluate('browser.tabs.query({ active: true }).then(([tab]) => tab.status)');
  await expect.poll(() => sites.requests.at(-1)?.url.pathname).not.toBe('/account');
  await expect.poll(loading).toBe('complete');
  await firefox.clickInPopup(page, 'Prove this page');
  await shows(await firefox.pageAt(firefox.url('app.html#prove')), 'balance 12345.6');
});
