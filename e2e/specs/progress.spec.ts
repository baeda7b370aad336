import { json, type Reply, redirect } from '../sites/http.ts';
import { expect, provenRequests, test } from '../support/fixtures.ts';
import { inspect } from '../support/screens.ts';
import { button, heading } from '../support/user.ts';

test('the proof goes on after its window is closed and the service worker is stopped', async ({
  user,
  chromium,
  tap,
}) => {
  const { page, window } = await user.reviewBalance();
  await expect.poll(tap.bytes).toBeGreaterThan(500_000);
  const release = tap.hold();
  await button(window, 'Make the proof').click();
  await expect(window.getByText(/MB of .* MB$/)).toBeVisible();
  await inspect(window, 'progress');
  await window.close();
  await expect.poll(() => user.badge()).toBe('…');
  await chromium.stopServiceWorker();

  release();
  await expect.poll(() => user.badge()).toBe('✓');
  const result = await user.windowFrom(() =>
    chromium.withPopup(page, async (popup) => {
      await popup.getByText('Proof ready').waitFor();
      await inspect(popup, 'popup-done');
      await popup
        .getByText('Proof ready')
        .click({ noWaitAfter: true })
        .catch(() => {});
    }),
  );
  await expect(result.getByText('€12,345.60').first()).toBeVisible();
  await result.goto(chromium.url('options.html'));
  await expect.poll(() => user.badge()).toBe('');
});

test('cancelling, or leaving before the proof starts, ends the session', async ({
  user,
  sites,
  tap,
}) => {
  const { page, window } = await user.reviewBalance();
  await expect.poll(tap.openSessions).toBe(1);
  const release = tap.hold();
  await button(window, 'Make the proof').click();
  await heading(window, 'Making your proof').waitFor();
  await button(window, 'Cancel').click();
  await heading(window, 'Check what you share').waitFor();
  await expect.poll(tap.openSessions).toBe(0);
  await expect.poll(() => user.badge()).toBe('');
  release();
  await window.close();

  const second = await user.pick(page, '#owner');
  await expect.poll(tap.openSessions).toBe(1);
  await second.close();
  await expect.poll(tap.openSessions).toBe(0);
  expect(provenRequests(sites)).toEqual([]);
});

test('a page that shifts is proven as it is, and a changed value is confirmed again', async ({
  user,
  sites,
  tap,
  check,
}) => {
  const page = await user.logIn('bank');
  const window = await user.pick(page, '#iban');
  await button(window, 'Review').click();
  await expect(button(window, 'Make the proof')).toBeEnabled();
  sites.account.owner.name = 'Zoë Müller-Lüdenscheidt';
  const [shifted] = (await check(await user.finish(window))).exchanges;
  expect(shifted?.fields.map(({ value }) => value)).toEqual([sites.account.iban, 'IBAN']);

  await user.provePage(page);
  await user.point(page, '#balance');
  await window.getByRole('heading', { name: '€12,345.60' }).waitFor();
  await button(window, 'Review').click();
  await expect(button(window, 'Make the proof')).toBeEnabled();
  sites.account.balance = 112_000.25;
  await button(window, 'Make the proof').click();
  await heading(window, 'answer has changed').waitFor();
  await expect(window.getByRole('listitem')).toHaveText([/€112,000\.25/, /€12,345\.60/]);
  await inspect(window, 'changed');
  await expect.poll(() => user.badge()).toBe('?');
  expect(tap.received().includes('112,000.25')).toBe(false);

  await button(window, 'Use the new values').click();
  await heading(window, 'Your proof is ready').waitFor();
  await expect(window.getByRole('listitem')).toHaveText([/€112,000\.25/]);
});

test('other opened text needs approval too, also in a window that opens later', async ({
  user,
  sites,
  tap,
}) => {
  const page = await user.logIn('bank');
  await page.goto(sites.url('bank', '/api/account'));
  const first = await user.windowFrom(() => user.provePage(page));
  await first.getByRole('checkbox', { name: 'currency EUR' }).check();
  await button(first, 'Review').click();
  await expect(button(first, 'Make the proof')).toBeEnabled();
  // The same key and value, in other bytes.
  const respelt = { ...json({}), body: String.raw`{"\u0063urrency":"EUR"}` };
  sites.intercept(() => respelt);

  const release = tap.hold();
  await button(first, 'Make the proof').click();
  await heading(first, 'Making your proof').waitFor();
  await first.close();
  const window = await user.windowFrom(async () => release());
  await window.getByText('The values are the same').waitFor();
  await expect(window.getByText('u0063urrency')).toBeVisible();
  expect(tap.received().includes('u0063urrency')).toBe(false);
  await button(window, 'Share the new details').click();
  await heading(window, 'Your proof is ready').waitFor();
});

const CHALLENGE: Reply = {
  status: 403,
  headers: { 'Content-Type': 'text/html', 'cf-mitigated': 'challenge' },
  body: '<title>Just a moment...</title>',
};

test('each refusal by the site is explained, before the proof and during it', async ({
  user,
  sites,
}) => {
  const refusals: [Reply, RegExp][] = [
    [redirect(sites.url('power', '/login')), /sent Jurat to another page/],
    [json({}, 401), /wants you to log in/],
    [json({}, 403), /refused access/],
    [json({}, 429), /too many requests/],
    [{ status: 204, headers: {}, body: '' }, /empty answer/],
    [CHALLENGE, /checking for robots/],
  ];
  const page = await user.logIn('bank');
  let reply: Reply | undefined = json({}, 500);
  sites.intercept(({ url }) => (url.pathname === '/account' ? reply : undefined));

  const window = await user.pick(page, '#balance');
  await expect(window.getByRole('alert')).toContainText('answered with an error');
  for (const [refusal, explanation] of refusals) {
    reply = refusal;
    await button(window, 'Try again').click();
    await expect(window.getByRole('alert')).toContainText(explanation);
  }
  await inspect(window, 'refused');

  reply = undefined;
  await button(window, 'Try again').click();
  await button(window, 'Review').click();
  for (const [refusal, explanation] of refusals) {
    reply = refusal;
    await button(window, 'Make the proof').click();
    await heading(window, 'did not finish').waitFor();
    await expect.soft(window.getByRole('alert')).toContainText(explanation, { timeout: 1000 });
    await button(window, 'Try again').click();
  }
  expect(sites.requests.filter(({ url }) => url.hostname !== 'bank.example')).toEqual([]);
});

test('a verifier that is gone is named, and the badge tells', async ({ user, tap }) => {
  await tap.close();
  const { window } = await user.reviewBalance();
  await button(window, 'Make the proof').click();
  await expect(window.getByRole('alert')).toContainText(`The verifier at ${tap.url}`);
  await expect(button(window, 'Open Settings')).toBeVisible();
  await inspect(window, 'failed');
  await expect.poll(() => user.badge()).toBe('!');
});

test('a verifier that cheats while the user chooses is named, and gets no second try', async ({
  user,
  sites,
  tap,
}) => {
  tap.spoil((frame) => frame.length > 10_000 && frame.fill(0x55, 1000, 2000));
  const { window } = await user.reviewBalance();
  await expect.poll(() => [tap.sessions(), tap.openSessions()]).toEqual([1, 0]);
  await button(window, 'Make the proof').click();
  await expect(window.getByRole('alert')).toContainText('The verifier broke the rules');
  await expect(button(window, 'Try again')).toBeHidden();
  expect(tap.sessions()).toBe(1);
  expect(provenRequests(sites)).toEqual([]);
});
