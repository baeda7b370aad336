// What the extension sends, leaves out and refuses, so that a proof passes and shows no more than was meant.
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { verifyAttestation } from 'jurat';
import { json, page } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { balanceTemplate } from '../sites/lender.ts';
import { expect, provenRequests, test } from '../support/fixtures.ts';
import { inspect } from '../support/screens.ts';
import { ask, button, heading, type User } from '../support/user.ts';

const VERSION_1 = new URL(
  '../../core-rs/attestation/tests/fixtures/attestation.jws',
  import.meta.url,
);

const templateFor = (sites: Sites) => balanceTemplate(new URL(sites.url('bank')));

async function askFor(user: User, verifier: string, template: object) {
  const tab = await user.visit(user.sites.url('lender'));
  await user.letAsk(tab);
  const opened = user.windowFrom(async () => {});
  const reply = ask(tab, { verifier, template, nonce: 'n' });
  // A test may end while the page is still waiting.
  reply.catch(() => {});
  return { window: await opened, reply };
}

async function reviewCurrency(user: User): Promise<Page> {
  const tab = await user.logIn('bank');
  await tab.goto(user.sites.url('bank', '/api/account'));
  const window = await user.windowFrom(() => user.provePage(tab));
  await window.getByRole('checkbox', { name: 'currency EUR' }).check();
  await button(window, 'Review').click();
  return window;
}

test('a template’s two requests get one login and its pinned language', async ({
  user,
  chromium,
  sites,
  tap,
  verifier,
}) => {
  sites.intercept(({ url, headers }) =>
    url.pathname === '/plan'
      ? json({ name: headers['accept-language'] === 'de-DE' ? 'Girokonto' : 'Current account' })
      : undefined,
  );
  await user.logIn('bank');
  // The browser sends it with the first request only.
  const cookie = { name: 'api', value: '1', domain: 'bank.example', path: '/api', secure: true };
  await chromium.context.addCookies([cookie]);
  const usual = templateFor(sites);
  const account = { ...usual.requests[0], headers: ['@browser', ['Accept-Language', 'de-DE']] };
  const plan = { ...account, path: ['plan'], fields: [{ selector: '$.name' }], claims: [] };
  const template = { ...usual, requests: [account, plan] };

  const { window, reply } = await askFor(user, tap.url, template);
  await expect(window.getByRole('main')).toContainText('Accept-Language: de-DE');
  await inspect(window, 'consent-pinned');
  await button(window, 'Continue').click();
  await expect(window.getByRole('main')).toContainText('Girokonto');
  await button(window, 'Prove and send').click();
  await user.succeeds(window);
  await expect(window.getByRole('main')).toContainText('The same for all requests');
  await inspect(window, 'done-one-login');

  const expected = { template, audience: sites.url('lender'), nonce: 'n', jwks: verifier.jwks };
  const { requests } = await verifyAttestation((await reply).attestation ?? '', expected);
  expect(requests[1]?.fields['$.name']?.text).toBe('Girokonto');
  const sent = provenRequests(sites).map(({ headers }) => headers.cookie);
  expect(sent).toEqual([expect.stringContaining('api=1'), sent[0]]);
});

test('an answer that the template would reject is not disclosed', async ({ user, sites, tap }) => {
  await user.logIn('bank');
  const plain = { ...json(sites.account), headers: { 'Content-Type': 'text/plain' } };
  sites.intercept(({ fromBrowser }) => (fromBrowser ? undefined : plain));
  const { window } = await askFor(user, tap.url, templateFor(sites));
  await button(window, 'Continue').click();
  await button(window, 'Prove and send').click();
  await heading(window, 'did not finish').waitFor();
  await expect(window.getByRole('alert')).toContainText('text/plain');
  await inspect(window, 'failed-template');
  expect(tap.received().includes('Zoë Müller')).toBe(false);
});

test('a ticked Accept-Language is shown, also when it is proven again in a weaker mode', async ({
  user,
  chromium,
  check,
}) => {
  const window = await reviewCurrency(user);
  await window.getByText('Every detail that the verifier sees').click();
  await window.getByLabel('Accept-Language').check();
  await expect(window.getByRole('main')).toContainText('Accept-Language: en');
  await inspect(window, 'review-language');
  const shown = ['Accept-Language', expect.stringMatching(/^en/)];
  const first = await check(await user.finish(window));
  expect(first.exchanges[0]?.request.headers).toContainEqual(shown);

  await chromium.configure({ mode: 'proxy' });
  const tab = await user.visit(chromium.url('app.html#history'));
  await tab.getByRole('link', { name: 'bank.example' }).click();
  await button(tab, 'Prove again').click();
  await button(tab, 'Continue').click();
  const second = await check(await user.finish(tab));
  expect(second.mode).toBe('proxy');
  expect(second.exchanges[0]?.request.headers).toContainEqual(shown);
});

test('free text in a header that is always shown needs a tick', async ({ user, sites, check }) => {
  const headers = { 'Content-Type': 'application/json; user=alice' };
  sites.intercept(({ url }) =>
    url.pathname === '/api/account' ? { ...json(sites.account), headers } : undefined,
  );
  const window = await reviewCurrency(user);
  await expect(window.getByRole('alert')).toContainText('user=alice');
  await inspect(window, 'review-unasked');
  await expect(button(window, 'Make the proof')).toBeDisabled();
  await window.getByLabel('Share it all the same').check();
  expect(JSON.stringify(await check(await user.finish(window)))).toContain('user=alice');
});

test('the review names a header that keeps two requests from being one login', async ({
  user,
  chromium,
  sites,
  check,
}) => {
  await chromium.configure({ mode: 'proxy' });
  const app = `<p id="total"></p><p id="state"></p><script type="module">
    for (const id of ['total', 'state']) {
      const answer = await fetch('/view/' + id, { headers: { 'X-View': id } });
      document.getElementById(id).textContent = (await answer.json())[id];
    }</script>`;
  sites.intercept(({ url }) => {
    if (url.pathname === '/app') return page({ name: 'Bank', colour: '#000' }, 'Views', app);
    return url.pathname.startsWith('/view/')
      ? json(url.pathname.endsWith('total') ? { total: 'Plenty' } : { state: 'Open' })
      : undefined;
  });
  const tab = await user.logIn('bank');
  await tab.goto(sites.url('bank', '/app'));
  const window = await user.pick(tab, '#total');
  await button(window, 'Reload the page and look again').click();
  await window.getByRole('region').waitFor();
  await button(window, 'Pick another value on the page').click();
  await user.point(tab, '#state');
  await window.getByRole('region').nth(1).waitFor();
  await button(window, 'Review').click();
  const notice = window.getByText(/The requests differ in x-view/i);
  await notice.waitFor();
  await inspect(window, 'review-logins');
  await window.getByText('Every detail that the verifier sees').click();
  await window.getByLabel('x-view').uncheck();
  await expect(notice).toBeHidden();
  expect((await check(await user.finish(window))).same_credentials).toBe(true);
});

test('a proof of version 1 opens in History', async ({ user, chromium }) => {
  const tab = await user.visit(chromium.url('app.html#history'));
  const file = { name: 'proof', mimeType: 'text/plain', buffer: readFileSync(VERSION_1) };
  await tab.locator('input[type=file]').setInputFiles(file);
  await tab.getByRole('link', { name: 'bank.example' }).click();
  await tab.getByText('Every detail in the proof').click();
  await expect(tab.getByRole('main')).toContainText('Status 200');
  await button(tab, 'Prove again').click();
  await heading(tab, 'Prove it again').waitFor();
});
