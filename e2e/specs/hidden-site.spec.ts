import { verifyAttestation } from 'jurat';
import { json } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { balanceTemplate } from '../sites/lender.ts';
import { test as base, expect, provenRequests } from '../support/fixtures.ts';
import { startRelay } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';
import { ask, button, heading, type User } from '../support/user.ts';

const LISTED = ['bank.example', 'broker.example', 'savings.example'];

const test = base.extend<{ relay: Awaited<ReturnType<typeof startRelay>> }>({
  async relay({ sites }, use) {
    const relay = await startRelay(sites);
    await use(relay);
    await relay.close();
  },
});

/** It names bank.example, and accepts any listed site if that is hidden. */
function templateFor(sites: Sites) {
  const allow = { custom_trust: true, routes: ['verifier', 'prover'], hidden_among: LISTED };
  return { ...balanceTemplate(new URL(sites.url('bank'))), allow };
}

async function askFor(user: User, verifier: string) {
  const page = await user.visit(user.sites.url('lender'));
  await user.letAsk(page);
  const opened = user.windowFrom(async () => {});
  const reply = ask(page, { verifier, template: templateFor(user.sites), nonce: 'n' });
  // A test may end while the page is still waiting.
  reply.catch(() => {});
  return { window: await opened, reply };
}

const count = (all: string | string[], text: string) => String(all).split(text).length - 1;

test('a balance at one of three sites is proven, and the verifier cannot tell which', async ({
  user,
  chromium,
  sites,
  tap,
  relay,
  verifier,
  check,
}) => {
  await chromium.configure({ relay: relay.url, mode: 'proxy' });
  await user.logIn('savings');
  const { window, reply } = await askFor(user, tap.url);
  const main = window.getByRole('main');
  await expect(button(window, 'Continue')).toBeDisabled();
  await window.getByRole('radio', { name: 'savings.example' }).check();
  await expect(main).toContainText('The proof will not say which');
  await expect(main).toContainText(`GET ${sites.url('savings', '/api/account')}`);
  await inspect(window, 'consent-hidden');
  expect(sites.handshakes).not.toContain('broker.example');

  await button(window, 'Continue').click();
  await expect(main).toContainText(`One of ${LISTED.join(', ')}`);
  await expect(main).toContainText('Address•••/api/account');
  await window.getByText('Every detail that the verifier sees').click();
  await expect(main).toContainText('Host: •••');
  await expect(window.getByRole('alert')).toHaveCount(0);
  await inspect(window, 'review-hidden');
  expect(tap.bytes(), 'nothing is prepared early').toBe(0);

  await button(window, 'Prove and send').click();
  await user.succeeds(window);
  const { attestation = '' } = await reply;
  const payload = await check(attestation);
  expect(payload).toMatchObject({ sites: LISTED, mode: 'mpc', route: 'prover' });
  expect(payload.site).toBeUndefined();
  expect(payload.exchanges[0]?.request.headers).toContainEqual(['Host', null]);
  const expected = { template: templateFor(sites), audience: sites.url('lender'), nonce: 'n' };
  const { fields } = await verifyAttestation(attestation, { jwks: verifier.jwks, ...expected });
  expect(fields['$.currency']?.text).toBe('EUR');

  expect(provenRequests(sites).map(({ url }) => url.hostname)).toEqual(['savings.example']);
  for (const heard of [tap.received().toString('latin1'), verifier.log()]) {
    expect(count(heard, 'savings.example')).toBe(count(heard, 'broker.example'));
  }
  expect(count(sites.handshakes, 'bank.')).toBe(count(sites.handshakes, 'broker.'));

  await window.goto(chromium.url('app.html#history'));
  await window.getByRole('link', { name: 'Hidden: one of 3 sites' }).click();
  await expect(main).toContainText('know that yours is savings.example');
  await inspect(window, 'proof-hidden');
  const saved = window.waitForEvent('download');
  await button(window, 'Download proof').click();
  expect((await saved).suggestedFilename()).toMatch(/^hidden-site-/);
});

test('with no relay the site is named only on the user’s word', async ({
  user,
  chromium,
  tap,
  relay,
  check,
}) => {
  await user.logIn('bank');
  const { window, reply } = await askFor(user, tap.url);
  await window.getByRole('radio', { name: 'savings.example' }).check();
  await expect(window.getByRole('alert')).toContainText('does not accept a proof that names');
  await expect(button(window, 'Continue')).toBeDisabled();
  await chromium.configure({ relay: relay.url });
  await expect(button(window, 'Continue')).toBeEnabled();
  await chromium.configure();

  await window.getByRole('radio', { name: 'bank.example' }).check();
  await expect(window.getByRole('alert')).toContainText('Without a relay');
  await expect(button(window, 'Continue')).toBeDisabled();
  await inspect(window, 'consent-no-relay');
  expect(tap.bytes()).toBe(0);
  await window.getByLabel('Tell the verifier and the recipient').check();
  await button(window, 'Continue').click();
  await button(window, 'Prove and send').click();
  await user.succeeds(window);
  expect((await check((await reply).attestation ?? '')).site).toBe('bank.example');
});

test('a smaller ring, and a header that names the site, each need the user’s word', async ({
  user,
  chromium,
  sites,
  tap,
  relay,
}) => {
  await chromium.configure({ relay: relay.url });
  await chromium.agreeTo('*://*.broker.example/*');
  await user.logIn('savings');
  sites.takeDown('broker');
  const { window } = await askFor(user, tap.url);
  await window.getByRole('radio', { name: 'broker.example' }).check();
  await button(window, 'Continue').click();
  await expect(window.getByRole('alert')).toContainText('broker.example itself cannot be hidden');
  await button(window, 'Back').click();

  await window.getByRole('radio', { name: 'savings.example' }).check();
  await button(window, 'Continue').click();
  await heading(window, 'Fewer sites to hide among').waitFor();
  await inspect(window, 'fewer-sites');
  await button(window, 'Hide among these 2').click();
  await expect(window.getByRole('main')).toContainText('One of bank.example, savings.example');

  const branded = json(sites.account);
  branded.headers['X-Savings-Edge'] = '7';
  sites.intercept(({ fromBrowser }) => (fromBrowser ? undefined : branded));
  await button(window, 'Prove and send').click();
  await heading(window, 'answer has changed').waitFor();
  await expect(window.getByRole('alert')).toContainText('X-Savings-Edge');
  await inspect(window, 'giveaway');
  await button(window, 'Cancel').click();
  await expect.poll(tap.openSessions).toBe(0);

  // Nor does a failure tell.
  sites.takeDown('savings');
  await button(window, 'Prove and send').click();
  await heading(window, 'did not finish').waitFor();
  await expect.poll(tap.openSessions).toBe(0);
  const heard = tap.received().toString('latin1');
  expect(heard.includes('X-Savings')).toBe(false);
  expect(count(heard, 'savings.example')).toBe(count(heard, 'bank.example'));
});
