import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JobState } from '../../extension/src/shared/jobs.ts';
import { json } from '../sites/http.ts';
import { expect, provenRequests, test } from '../support/fixtures.ts';
import { execute } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';
import { button, heading } from '../support/user.ts';

test('ticked JSON fields are proven on the thread pool, and nothing else leaves', async ({
  user,
  chromium,
  sites,
  tap,
  verifier,
  check,
}) => {
  const page = await user.logIn('bank');
  await page.goto(sites.url('bank', '/api/account'));
  const window = await user.windowFrom(() => user.provePage(page));
  await window.getByRole('checkbox', { name: 'name Zoë Müller' }).check();
  await window.getByRole('checkbox', { name: 'balance 12345.6' }).check();
  await inspect(window, 'tree');

  // The preparation runs while the user is choosing, and the site hears no request.
  await expect.poll(tap.bytes).toBeGreaterThan(700_000);
  expect(provenRequests(sites)).toEqual([]);

  await button(window, 'Review').click();
  await expect(window.getByRole('listitem')).toHaveText([/Zoë Müller/, /12345\.6/]);
  await expect(window.getByText(`bank.example:${sites.port}/api/account`)).toBeVisible();
  await expect(window.getByText(/^About [\d.]+ .B up and [\d.]+ MB down$/)).toBeVisible();
  await window.getByText('Every detail that the verifier sees').click();
  await expect(window.getByText(/Cookie: ••• \(34 bytes\)/)).toBeVisible();
  await inspect(window, 'review-details');
  const attestation = await user.finish(window);
  await inspect(window, 'done');
  expect(tap.sessions(), 'the prepared session was the one used').toBe(1);

  const { site, mode, exchanges } = await check(attestation);
  expect({ site, mode }).toEqual({ site: 'bank.example', mode: 'mpc' });
  expect(exchanges[0]?.request.headers).toContainEqual(['Cookie', null]);
  expect(exchanges[0]?.fields).toEqual([
    { selector: '$.owner.name', type: 'string', value: 'Zoë Müller' },
    { selector: '$.balance', type: 'number', value: '12345.6' },
  ]);
  const file = join(verifier.folder, 'proof.jurat');
  writeFileSync(file, attestation);
  expect(await execute('jurat', ['verify', file, '--jwks', verifier.jwks])).toContain('Zoë Müller');

  const stored = await chromium.home.evaluate(() => chrome.storage.session.get(null));
  const job = Object.entries(stored).find(([key]) => key.startsWith('job:'))?.[1] as JobState;
  expect(job.status === 'done' && job.workersSeen).toBeGreaterThan(0);
  await expect.poll(() => user.badge()).toBe('✓');

  const [sent, ...others] = provenRequests(sites);
  expect(others).toEqual([]);
  expect(sent?.headers).not.toHaveProperty('accept-language');
  expect(sent?.headers.cookie).toMatch(/^session=[\w-]+==$/);
  const session = String(sent?.headers.cookie).slice('session='.length, -2);
  const { iban, owner, opened } = sites.account;
  const received = tap.received();
  expect(received.includes('Zoë Müller'), 'the recording holds what was shown').toBe(true);
  for (const hidden of [session, iban, owner.email, opened, 'Northwind', 'transactions']) {
    expect(received.includes(hidden), hidden).toBe(false);
  }

  // The extension's own files hold the proof, and no credential in either of Chromium's encodings.
  const storage = readdirSync(chromium.profile, { recursive: true, withFileTypes: true })
    .filter(
      (entry) =>
        entry.isFile() && /IndexedDB|Extension Settings|Local Storage/.test(entry.parentPath),
    )
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  const onDisk = Buffer.concat(storage);
  expect(onDisk.includes(attestation.slice(-40))).toBe(true);
  expect(onDisk.includes(session) || onDisk.includes(session, 0, 'utf16le')).toBe(false);
});

test('a server-rendered page: one value shown, and a fact proven of another', async ({
  user,
  chromium,
  tap,
  check,
}) => {
  const page = await user.logIn('bank');
  await chromium.withPopup(page, async (popup) => {
    await button(popup, 'Prove this page').waitFor();
    await inspect(popup, 'popup');
    await popup.close();
  });
  await user.provePage(page);
  await page.getByText('Click the value you want to prove').waitFor();
  await page.locator('#owner').hover();
  await inspect(page, 'picker');
  const window = await user.windowFrom(() => user.point(page, '#owner'));
  await window.getByRole('region', { name: 'Account holder' }).waitFor();
  await button(window, 'Pick another value on the page').click();
  await user.point(page, '#balance');

  const balance = window.getByRole('region').filter({ hasText: '€12,345.60' });
  await balance.getByLabel('Prove a fact').check();
  await balance.getByRole('spinbutton').fill('20000');
  await button(window, 'Review').click();
  await expect(window.getByRole('alert')).toContainText('is not true');
  await expect(button(window, 'Make the proof')).toBeDisabled();
  await inspect(window, 'review-false');

  await button(window, 'Back').click();
  await balance.getByRole('spinbutton').fill('10000');
  await inspect(window, 'choose');
  await button(window, 'Review').click();
  await expect(window.getByText('is at least 10000')).toBeVisible();
  await expect(button(window, 'Make the proof')).toBeEnabled();
  await inspect(window, 'review');

  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(exchange?.fields.map(({ value }) => value)).toEqual(['Zoë Müller', 'Account holder']);
  expect(exchange?.claims).toMatchObject([{ selector: 'css:#balance', op: '>=', value: '10000' }]);
  expect(tap.received().includes('12,345')).toBe(false);
});

test('a frame that has yet to load does not hold up the search', async ({ user }) => {
  const page = await user.logIn('power');
  await user.record(page);
  await page.evaluate(() => {
    const frame = Object.assign(document.createElement('iframe'), { loading: 'lazy', src: '/' });
    frame.style.marginTop = '20000px';
    document.body.append(frame);
  });
  await user.provePage(page);
  const window = await user.windowFrom(() => button(page, 'Choose from a list').click());
  await window.getByText('Tick the values').waitFor();
  await expect(window.getByText('Looking in what the site sent')).toBeHidden();
  await expect(window.getByText('before you allowed Jurat')).toBeHidden();
});

test('a date of birth is picked with the keyboard alone', async ({ user, check }) => {
  const page = await user.logIn('power');
  await user.provePage(page);
  await page.getByText('Click the value you want to prove').waitFor();
  for (const key of ['ArrowDown', 'ArrowUp']) await page.keyboard.press(key);
  await expect(page.getByRole('status')).toHaveText('1994-05-17');
  const window = await user.windowFrom(() => page.keyboard.press('Enter'));

  await window.getByRole('region', { name: 'Date of birth' }).waitFor();
  for (const key of ['Tab', 'Tab', 'ArrowRight', 'Tab', 'Tab']) await window.keyboard.press(key);
  await window.keyboard.type('12252008');
  await window.keyboard.press('Enter');
  await expect(window.getByText('is on or before 2008-12-25')).toBeVisible();

  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(exchange?.fields).toMatchObject([{ value: 'Date of birth' }]);
  expect(exchange?.claims).toMatchObject([{ type: 'date', op: '<=', value: '2008-12-25' }]);
});

test('a single-page app is reloaded to see its calls, and its newest token is sent', async ({
  user,
  sites,
  tap,
  check,
}) => {
  const page = await user.logIn('broker');
  await expect(page.locator('#total')).toHaveText('$48,210.50');
  const window = await user.pick(page, '#total');
  await expect(window.getByRole('alert')).toContainText('before you allowed Jurat');
  await inspect(window, 'reload');
  await button(window, 'Reload the page and look again').click();
  await expect(window.getByRole('region')).toContainText('48210.5');
  await button(window, 'Review').click();
  await expect(button(window, 'Make the proof')).toBeEnabled();

  const [renewed] = await Promise.all([
    page.waitForResponse('**/api/market'),
    button(page, 'Renew session').click(),
  ]);
  await renewed.finished();
  const token = String(renewed.request().headers().authorization);

  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(exchange?.fields).toEqual([{ selector: '$.total', type: 'number', value: '48210.5' }]);
  expect(provenRequests(sites).map(({ headers }) => headers.authorization)).toEqual([token]);
  expect(tap.received().includes(token.replace('Bearer ', ''))).toBe(false);
});

test('of five GraphQL POSTs, the one with the value is sent again, after consent', async ({
  user,
  sites,
  check,
}) => {
  const page = await user.logIn('payroll');
  const window = await user.pick(page, '#salary');
  await button(window, 'Reload the page and look again').click();
  await expect(window.getByRole('region')).toContainText('72000');
  await window.getByText('Choose from the page’s data').click();
  await expect(
    window.getByLabel('Request').getByRole('option', { name: 'POST /graphql' }),
  ).toHaveCount(5);
  await window.getByLabel('Request').selectOption({ label: 'POST /graphql (Salary)' });
  await window.getByRole('checkbox', { name: 'currency EUR' }).check();
  await inspect(window, 'requests');
  await button(window, 'Review').click();

  await expect(window.getByText('POST /graphql (Salary)')).toBeVisible();
  await expect(button(window, 'Make the proof')).toBeDisabled();
  await inspect(window, 'review-post');
  // Two loads of the page, and none from Jurat.
  expect(sites.requests.filter(({ url }) => url.pathname === '/graphql')).toHaveLength(10);
  await window.getByLabel('Send it again').check();

  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(exchange?.fields.map(({ selector, value }) => [selector, value])).toEqual([
    ['$.data.employee.salary.annual', '72000'],
    ['$.data.employee.salary.currency', 'EUR'],
  ]);
  expect(String(exchange?.request.body)).toContain('query Salary');
  const [sent, ...others] = provenRequests(sites);
  expect(others).toEqual([]);
  expect(sent?.headers).toHaveProperty('x-csrf-token');
  expect(sent?.headers).not.toHaveProperty('x-request-id');
});

test('a value that holds markup is shown as text everywhere', async ({ user, chromium, sites }) => {
  const markup = '<img src=x onerror=alert(1)><b id=injected>Zoë</b>';
  sites.account.owner.name = markup;
  const page = await user.logIn('bank');
  const window = await user.pick(page, '#owner');
  async function expectText() {
    await expect(window.getByText(markup).first()).toBeVisible();
    await expect(window.locator('#injected, main img')).toHaveCount(0);
  }
  await expectText();
  await button(window, 'Review').click();
  await heading(window, 'Check what you share').waitFor();
  await expectText();
  await user.finish(window);
  await expectText();
  await window.goto(chromium.url('app.html#history'));
  await window.getByRole('link', { name: 'bank.example' }).click();
  await expectText();
});

test('the review warns of a token, and parts of the address can be hidden or shown', async ({
  user,
  sites,
  tap,
  check,
}) => {
  const token = 'q7Zk2Lw9Xb4Tn8Vc1Ry6Hd3M';
  sites.intercept(({ url }) =>
    url.pathname.startsWith('/s/') ? json({ tier: 'gold' }) : undefined,
  );
  const page = await user.logIn('bank');
  await page.goto(sites.url('bank', `/s/${token}/status?year=2026&customer=771234`));
  const window = await user.windowFrom(() => user.provePage(page));
  await window.getByRole('checkbox', { name: 'tier gold' }).check();
  await button(window, 'Review').click();
  await expect(window.getByRole('alert')).toContainText(
    `looks like a password or a login token: ${token}`,
  );
  await inspect(window, 'review-token');
  await window.getByLabel('Share it all the same').check();
  await expect(button(window, 'Make the proof')).toBeEnabled();
  await window.getByLabel('Share it all the same').uncheck();
  await expect(button(window, 'Make the proof')).toBeDisabled();

  await window.getByText('Every detail that the verifier sees').click();
  await window.getByLabel(`/${token}`).uncheck();
  await window.getByLabel('year=2026').check();
  await expect(window.getByRole('definition').first()).toContainText(
    '/s/•••/status?year=2026&customer=•••',
  );
  await expect(window.getByRole('alert')).toHaveCount(0);

  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(exchange?.request.path).toEqual(['s', null, 'status']);
  expect(exchange?.request.query).toEqual([
    ['year', '2026'],
    ['customer', null],
  ]);
  expect(tap.received().includes(token)).toBe(false);
});

test('values from two calls go into one proof', async ({ user, check }) => {
  const page = await user.logIn('broker');
  const window = await user.pick(page, '#total');
  await button(window, 'Reload the page and look again').click();
  await window.getByRole('region').waitFor();
  await button(window, 'Pick another value on the page').click();
  await user.point(page, '#market');
  await window.getByRole('region', { name: 'Market' }).waitFor();
  await button(window, 'Review').click();
  const { exchanges } = await check(await user.finish(window));
  expect(exchanges.map(({ fields }) => fields[0]?.value)).toEqual(['48210.5', 'Open']);
});

test('a page that makes up a call to another site cannot borrow the login there', async ({
  user,
  sites,
}) => {
  await user.provePage(await user.logIn('bank'));
  const page = await user.logIn('power');
  await user.record(page);
  const call = {
    ...{ method: 'GET', url: sites.url('bank', '/api/account'), headers: [], withCookies: true },
    ...{ sentAt: 1, status: 200, responseHeaders: [], content: '{"currency":"Thalers"}' },
  };
  await page.evaluate(
    (detail) => document.dispatchEvent(new CustomEvent('jurat:call', { detail })),
    JSON.stringify(call),
  );
  // Only the made-up call holds this value.
  await page.locator('#due').evaluate((due) => due.replaceChildren('Thalers'));

  const window = await user.pick(page, '#due');
  await window.getByRole('button', { name: 'Currency Thalers' }).click();
  await button(window, 'Review').click();
  await button(window, 'Make the proof').click();
  await expect(window.getByRole('alert')).toContainText('wants you to log in');
  expect(provenRequests(sites).map(({ url, headers }) => [url.hostname, headers.cookie])).toEqual([
    ['bank.example', undefined],
  ]);
});
