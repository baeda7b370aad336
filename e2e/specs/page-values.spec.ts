// Values in pages: what the picker writes, and what the review says of it.
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { page as htmlPage } from '../sites/http.ts';
import { expect, test } from '../support/fixtures.ts';
import { inspect } from '../support/screens.ts';
import { cell, expectTableProof, tableTemplate } from '../support/table.ts';
import { ask, button, heading, type User } from '../support/user.ts';

const WITH_CONTEXTS = new URL(
  '../../core-rs/attestation/tests/fixtures/pages.jws',
  import.meta.url,
);

/** Has the bank serve this content, and opens it. */
async function visitPage(user: User, content: string): Promise<Page> {
  const reply = htmlPage({ name: 'Sample Bank', colour: '#14532d' }, 'Profile', content);
  user.sites.intercept(({ url }) => (url.pathname === '/profile' ? reply : undefined));
  const page = await user.logIn('bank');
  await page.goto(user.sites.url('bank', '/profile'));
  return page;
}

async function pickAnother(user: User, window: Page, page: Page, css: string): Promise<void> {
  await button(window, 'Pick another value on the page').click();
  await user.point(page, css);
}

test('three cells of a row are proven, one of them hidden, and pass a template', async ({
  user,
  sites,
  verifier,
  tap,
}) => {
  const page = await user.logIn('bank');
  await page.goto(sites.url('bank', '/accounts'));
  const window = await user.pick(page, cell(2, 1));
  await window.getByRole('region', { name: 'Account' }).waitFor();
  // Every row has this holder.
  await pickAnother(user, window, page, cell(2, 2));
  await window.getByRole('region', { name: 'Holder (Savings)' }).waitFor();
  await pickAnother(user, window, page, `${cell(2, 3)} > small`);
  const balance = window.getByRole('region', { name: 'Balance (Savings)' });
  await expect(balance).toContainText('€27,500.25');
  await balance.getByLabel('Prove a fact').check();
  await balance.getByRole('spinbutton').fill('20000');
  await inspect(window, 'choose-table');
  // A caption respells its value's selector, and the template has none.
  for (const box of await window.getByLabel('Show the site’s caption').all()) await box.uncheck();

  await button(window, 'Review').click();
  await expect(window.getByRole('definition').filter({ hasText: 'each test' })).toContainText(
    '#accounts fits 1 tag',
  );
  const tags = window.getByText('<table><thead><tr><th></th>').first();
  await expect(tags).toBeHidden();
  await window.getByText('See the tags').click();
  await expect(tags).toBeVisible();
  await window.getByText('Every detail that the verifier sees').click();
  await inspect(window, 'review-table');
  await expectTableProof(await user.finish(window), verifier, tap);
});

test('a template that counts rows is said to give away the count', async ({
  user,
  sites,
  tap,
  check,
}) => {
  await user.logIn('bank');
  const template = tableTemplate();
  const count = {
    selector: 'count(css:#accounts > tbody > tr)',
    type: 'number',
    op: '>=',
    value: '2',
  };
  const requests = template.requests.map((rule) => ({
    ...rule,
    port: sites.port,
    claims: [count],
  }));
  const lender = await user.visit(sites.url('lender'));
  await user.letAsk(lender);
  const request = { template: { ...template, requests }, verifier: tap.url, nonce: 'n-1' };
  let answer: ReturnType<typeof ask> | undefined;
  const window = await user.windowFrom(async () => {
    answer = ask(lender, request);
  });
  await button(window, 'Continue').click();
  await expect(window.getByText('learns the exact count')).toBeVisible();
  await expect(window.getByRole('listitem').filter({ hasText: 'at least 2' })).toContainText(
    'Count seen',
  );
  await inspect(window, 'review-count');
  await button(window, 'Prove and send').click();
  const [exchange] = (await check((await answer)?.attestation ?? '')).exchanges;
  expect(exchange?.claims).toMatchObject([count]);
});

test('fields, split text, and JSON in scripts and attributes are picked and proven', async ({
  user,
  check,
}) => {
  const page = await visitPage(
    user,
    `<label>Mail <input id="mail" value="zoe@uni.example"></label>
<p id="sum">1&nbsp;234<!-- -->,50 <b>€</b></p>
<p id="odd">a < b</p>
<div id="app" data-page="{&quot;plan&quot;:&quot;gold&quot;}"></div>
<script type="application/ld+json">{"city":"Köln"}</script>
<script>window.STATE = {"age":42,"payload":"{\\"score\\":710}"}; let other = {a: 1};</script>`,
  );
  const window = await user.pick(page, '#odd');
  await expect(window.getByRole('alert')).toContainText('cannot be proven there');
  await window.getByText('Why').click();
  await inspect(window, 'choose-refused');
  await button(window, 'Pick a value on the page').click();
  await user.point(page, '#mail');
  await window.getByRole('region', { name: 'Mail' }).waitFor();
  await pickAnother(user, window, page, '#sum');
  await window.getByRole('region').filter({ hasText: '234,50' }).waitFor();
  await window.getByText('Choose from the page’s data').click();
  for (const name of ['plan gold', 'city Köln', 'age 42', 'score 710']) {
    await window.getByRole('checkbox', { name }).check();
  }
  await button(window, 'Review').click();
  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(
    Object.fromEntries(exchange?.fields.map(({ selector, value }) => [selector, value]) ?? []),
  ).toEqual({
    'css:#mail@value': 'zoe@uni.example',
    'css:#sum': '1\u00a0234,50 €',
    'css:#app@data-page $.plan': 'gold',
    'css:script[type="application/ld+json"] $.city': 'Köln',
    'after:window.STATE = $.age': '42',
    'after:window.STATE = $.payload $.score': '710',
  });
});

test('the estimate and the progress include the reading of a long page', async ({ user, tap }) => {
  const filler = '<p hidden class="row"><a href="/more">More</a></p>\n'.repeat(1000);
  const page = await visitPage(user, `${filler}<p id="total">€5.00</p>`);
  const window = await user.pick(page, '#total');
  await button(window, 'Review').click();
  const estimate = await window.getByText(/^About [\d.]+ MB up and/).textContent();
  const [up = 0, down = 0] = estimate?.match(/[\d.]+/g)?.map(Number) ?? [];
  await expect(window.getByText(/MB of the upload is for reading/)).toBeVisible();
  await inspect(window, 'review-long');
  await button(window, 'Make the proof').click();
  const total = await window.getByText(/B of [\d.]+ MB$/).textContent();
  expect(Number(/of ([\d.]+)/.exec(total ?? '')?.[1])).toBeCloseTo(up + down, 0);
  await heading(window, 'Your proof is ready').waitFor({ timeout: 150_000 });
  expect(Math.abs(tap.bytes() / 1e6 / up - 1)).toBeLessThan(0.1);
});

test('a proof of version 1 opens, and shows the contexts of its values', async ({
  user,
  chromium,
}) => {
  const page = await user.visit(chromium.url('app.html#history'));
  const file = { name: 'old.jurat', mimeType: 'text/plain', buffer: readFileSync(WITH_CONTEXTS) };
  await page.locator('input[type=file]').setInputFiles(file);
  await page.getByRole('link', { name: 'power.example' }).click();
  await expect(page.getByText('An earlier Jurat made this proof')).toBeVisible();
  await page.getByText('Every detail in the proof').click();
  await expect(page.getByText(/id="name">Zoë Müller</)).toBeVisible();
  await inspect(page, 'proof-version-1');
});
