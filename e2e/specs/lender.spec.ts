import type { Page } from '@playwright/test';
import type { Sites } from '../sites/index.ts';
import { balanceTemplate } from '../sites/lender.ts';
import { expect, provenRequests, test } from '../support/fixtures.ts';
import { execute } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';
import { ask, button, clickToClose, heading, type User } from '../support/user.ts';

const templateFor = (sites: Sites) => balanceTemplate(new URL(sites.url('bank')));

async function openLender(user: User): Promise<Page> {
  const page = await user.visit(user.sites.url('lender'));
  await user.letAsk(page);
  return page;
}

const apply = (user: User, page: Page) =>
  user.windowFrom(() => button(page, 'Prove it with Jurat').click());

test('the lender asks, the user logs in and agrees, and its server accepts the proof', async ({
  user,
  chromium,
  sites,
  tap,
  check,
}) => {
  const page = await user.visit(sites.url('lender'));
  await button(page, 'Prove it with Jurat').click();
  await expect(page.getByRole('status')).toContainText('Let this site ask for proofs');
  await user.letAsk(page);
  await chromium.agreeTo('*://*.bank.example/*');

  const window = await apply(user, page);
  await heading(window, 'lender.example asks for a proof').waitFor();
  for (const text of [
    sites.url('lender'),
    new URL(tap.url).host,
    'bank.example',
    'is at least 10000',
    'Found at $.owner.name',
    `GET ${sites.url('bank', '/api/account')}`,
    'fetches each GET with your login',
  ]) {
    await expect(window.getByRole('main')).toContainText(text);
  }
  await inspect(window, 'consent');
  // Neither a second click nor a second tab may replace the nonce.
  await expect(button(page, 'Prove it with Jurat')).toBeDisabled();
  await page.evaluate(() => fetch('/challenge', { method: 'POST' }));
  expect(sites.requests.filter(({ url }) => url.hostname === 'bank.example')).toEqual([]);

  await button(window, 'Continue').click();
  await heading(window, 'Log in to bank.example').waitFor();
  await inspect(window, 'log-in');
  const bank = await user.windowFrom(() => button(window, 'Open bank.example').click());
  await button(bank, 'Log in').click();

  await expect(window.getByRole('listitem')).toHaveText([/Zoë Müller/, /EUR/, /is at least 10000/]);
  await inspect(window, 'consent-review');
  await button(window, 'Prove and send').click();
  await user.succeeds(window);
  await expect(page.getByRole('status')).toHaveText('Approved. Thank you, Zoë Müller.');

  const attestation = sites.requests.find(({ url }) => url.pathname === '/apply')?.body ?? '';
  expect((await check(attestation)).aud).toBe(sites.url('lender'));
  expect(tap.received().includes('12345.6')).toBe(false);

  await button(page, 'Prove it with Jurat').waitFor();
  const replayed = await page.evaluate(async (body) => {
    await fetch('/challenge', { method: 'POST' });
    return (await fetch('/apply', { method: 'POST', body })).status;
  }, attestation);
  expect(replayed).toBe(400);
});

test('a closed consent window tells the page at once, and nothing else', async ({
  user,
  chromium,
  sites,
  tap,
}) => {
  await user.logIn('bank');
  const page = await openLender(user);
  const request = { verifier: tap.url, template: templateFor(sites), nonce: 'n' };

  let reply = ask(page, request);
  const unread = await user.windowFrom(async () => {});
  expect((await ask(page, request)).error?.code).toBe('request_pending');
  await chromium.stopServiceWorker();
  await unread.close();
  const { error } = await reply;
  expect(error?.code).toBe('declined');

  // A claim that is false looks the same from outside.
  sites.account.balance = 50;
  const window = await user.windowFrom(async () => {
    reply = ask(page, request);
  });
  await button(window, 'Continue').click();
  await expect(window.getByRole('listitem')).toHaveText([/is at least 10000.*is not true/]);
  // The preparation starts as it would for a true one.
  await expect.poll(tap.sessions).toBe(1);
  await clickToClose(window, 'Decline');
  expect((await reply).error).toEqual(error);
  expect(provenRequests(sites)).toEqual([]);
});

test('a page cannot choose the audience, and gets its proof though the window is closed', async ({
  user,
  sites,
  tap,
  verifier,
  check,
}) => {
  await user.logIn('bank');
  const page = await openLender(user);
  const template = templateFor(sites);
  const reply = ask(page, {
    verifier: verifier.url,
    template,
    nonce: 'n',
    audience: 'https://other.example',
  });
  const window = await user.windowFrom(async () => {});
  await expect(window.getByText('Chosen by the site that asks')).toBeVisible();
  await button(window, 'Continue').click();
  await button(window, 'Prove and send').click();
  await heading(window, 'Making your proof').waitFor();
  await window.close();
  expect((await check((await reply).attestation ?? '')).aud).toBe(sites.url('lender'));
  expect(tap.sessions()).toBe(0);
});

test('a bad request is refused, and a page that leaves takes its window along', async ({
  user,
  sites,
  tap,
}) => {
  const page = await openLender(user);
  const template = templateFor(sites);
  const good = { verifier: tap.url, template, nonce: 'n' };
  const [rule] = template.requests;
  const cookies = { ...rule, fields: [{ selector: 'header:Set-Cookie', type: 'string' }] };
  const unprovable = { ...rule, fields: [{ selector: '$.opened', type: 'date' }] };
  const cases: [object, string][] = [
    [{ ...good, nonce: 7 }, 'invalid_request'],
    [{ ...good, verifier: 'javascript:alert(1)' }, 'invalid_verifier'],
    [{ ...good, template: { ...template, script: 'alert(1)' } }, 'invalid_template'],
    [{ ...good, template: { ...template, requests: [cookies] } }, 'credentials_requested'],
    [{ ...good, template: { ...template, requests: [unprovable] } }, 'unprovable_template'],
    [{ request: `${tap.url}/r/unknown` }, 'request_unavailable'],
  ];
  for (const [request, code] of cases) {
    const reply = ask(page, request);
    const window = await user.windowFrom(async () => {});
    expect.soft((await reply).error?.code).toBe(code);
    await expect(window.getByRole('alert')).toBeVisible();
    if (code === 'invalid_request') await inspect(window, 'bad-request');
    await window.close();
  }

  const window = await apply(user, page);
  await Promise.all([window.waitForEvent('close'), page.reload()]);

  // An approved proof is finished, and is not called sent.
  await user.logIn('bank');
  const approved = await apply(user, page);
  await button(approved, 'Continue').click();
  await expect(button(approved, 'Prove and send')).toBeEnabled();
  const release = tap.hold();
  await button(approved, 'Prove and send').click();
  await heading(approved, 'Making your proof').waitFor();
  await page.close();
  release();
  await expect(approved.getByRole('alert')).toContainText('did not reach lender.example');
  await inspect(approved, 'not-sent');
});

test('a link from the verifier is answered, and the result reaches its owner', async ({
  user,
  sites,
  verifier,
  check,
}) => {
  const audience = sites.url('lender');
  const made = await execute('jurat-verifier', [
    'api-keys',
    'create',
    'lender',
    '--audience',
    audience,
    '--data-dir',
    verifier.dataDir,
  ]);
  const headers = { Authorization: `Bearer ${JSON.parse(made).key}` };
  const body = JSON.stringify({ template: templateFor(sites) });
  const { id, link } = await (
    await fetch(`${verifier.url}/v1/requests`, { method: 'POST', headers, body })
  ).json();

  await user.logIn('bank');
  const stranger = await user.visit(sites.url('power', '/login'));
  await user.letAsk(stranger);
  const refused = ask(stranger, { request: link });
  await (await user.windowFrom(async () => {})).getByRole('alert').waitFor();
  expect((await refused).error?.code).toBe('invalid_request');

  const page = await user.visit(link);
  await user.letAsk(page);
  const heard = await page.evaluateHandle(() => {
    const results: object[] = [];
    addEventListener('message', ({ data }) => data.type === 'result' && results.push(data));
    return results;
  });
  const window = await user.windowFrom(() => button(page, 'Continue with Jurat').click());
  // This verifier is not the one in the settings, so the audience is only its word.
  const warning = `${verifier.url} will receive this proof. It claims to ask for “${audience}”`;
  await expect(window.getByRole('main')).toContainText(warning);
  await expect(window.getByRole('main')).not.toContainText('On behalf of');
  await inspect(window, 'consent-link');
  await button(window, 'Continue').click();
  await expect(window.getByRole('main')).toContainText(`Recipient${verifier.url}`);
  await expect(window.getByRole('main')).toContainText(warning);
  await button(window, 'Prove and send').click();
  await user.succeeds(window);
  await expect(page.getByRole('status')).toContainText('Done');
  expect(await heard.jsonValue()).toEqual([{ jurat: 1, type: 'result', id: expect.any(String) }]);

  const { attestation } = await (
    await fetch(`${verifier.url}/v1/requests/${id}`, { headers })
  ).json();
  expect((await check(attestation)).aud).toBe(audience);
});
