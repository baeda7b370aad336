import { expect, test } from '../support/fixtures.ts';
import { execute, startRelay } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';
import { button } from '../support/user.ts';

test('the first run has access to no site, and tests the verifier', async ({
  user,
  chromium,
  sites,
  verifier,
}) => {
  const { home } = chromium;
  const { origins, permissions } = await home.evaluate(() => chrome.permissions.getAll());
  expect(origins).toEqual([]);
  expect(permissions, 'History is exempt from eviction').toContain('unlimitedStorage');
  await inspect(home, 'welcome');
  const address = home.getByLabel('Verifier’s address');

  await address.fill('http://verifier.example');
  await button(home, 'Save').click();
  await expect(home.getByRole('alert')).toContainText('Plain http works only for this computer');
  await address.fill(sites.url('bank'));
  await button(home, 'Test connection').click();
  await expect(home.getByRole('alert').first()).toContainText('No verifier answers');
  await address.fill(`${verifier.url}/`);
  await button(home, 'Test connection').click();
  await expect(home.getByText('The verifier answers')).toBeInViewport();
  await expect(button(home, 'Save')).toBeInViewport();
  await home.reload();
  await expect(address, 'a passed test saves').toHaveValue(verifier.url);

  await home.getByText('Advanced').click();
  await home.getByLabel('Extra root certificates').fill('not a certificate');
  await button(home, 'Save').click();
  await expect(home.getByRole('alert')).toContainText(/certificate/);
  await home.getByLabel('Extra root certificates').fill(sites.ca);
  await button(home, 'Save').click();
  await home.getByText('Saved.').waitFor();
  await home.reload();
  await expect(address).toHaveValue(verifier.url);

  await chromium.withPopup(await user.visit('about:blank#empty'), async (popup) => {
    await expect(popup.getByRole('status')).toContainText('must start with https');
    await inspect(popup, 'popup-no-page');
  });
});

test('a key and a relay are tested, and no tab undoes what another saved', async ({
  user,
  chromium,
  sites,
  verifier,
}) => {
  const create = ['api-keys', 'create', 'zoe', '--role', 'prover', '--data-dir', verifier.dataDir];
  const token: string = JSON.parse(await execute('jurat-verifier', create)).key;
  const stored = () =>
    chromium.home.evaluate(async () => (await chrome.storage.local.get('settings')).settings);
  const older = await user.visit(chromium.url('options.html'));
  await older.getByLabel('Fastest').check();

  const settings = await user.visit(chromium.url('options.html'));
  const address = settings.getByLabel('Verifier’s address');
  const key = settings.getByLabel('Access key');
  await settings.getByText('Advanced').click();
  await address.fill(verifier.url);
  await key.fill('a wrong key');
  await button(settings, 'Test connection').click();
  await expect(settings.getByRole('alert')).toContainText('needs a valid access key');
  await inspect(settings, 'settings-wrong-key');

  const relay = await startRelay(sites);
  try {
    await key.fill(token);
    await settings.getByLabel('Local relay').fill(relay.url);
    await button(settings, 'Test connection').click();
    await settings.getByText('is ready. Saved.').waitFor();
  } finally {
    await relay.close();
  }
  await button(settings, 'Test connection').click();
  await expect(settings.getByRole('alert')).toContainText(`relay at ${relay.url} does not answer`);

  await button(older, 'Save').click();
  await older.getByText('Saved.').waitFor();
  expect(await stored()).toMatchObject({ verifier: verifier.url, token, mode: 'proxy' });

  await address.press('End');
  await address.press('0');
  await address.press('Backspace');
  await expect(key, 'touching the address keeps the key').toHaveValue(token);
  await address.fill('https://second.example');
  await button(settings, 'Save').click();
  await settings.getByText('Saved.').waitFor();
  expect(await stored()).toMatchObject({ verifier: 'https://second.example', token: '' });
});

test('a site that is removed is watched no more', async ({ user, chromium }) => {
  const page = await user.logIn('bank');
  await user.provePage(page);
  const scripts = () =>
    chromium.home.evaluate(() => chrome.scripting.getRegisteredContentScripts());
  await expect.poll(scripts).toMatchObject(Array(2).fill({ matches: ['*://*.bank.example/*'] }));

  const settings = await user.visit(chromium.url('options.html'));
  await settings.getByText('Advanced').click();
  await inspect(settings, 'settings');
  await button(settings, 'Remove bank.example').click();
  await settings.getByText('None yet').waitFor();
  await expect.poll(scripts).toEqual([]);
});

test('a content script cannot read the settings', async ({ user, chromium }) => {
  await user.provePage(await user.logIn('bank'));
  const outcome = await chromium.home.evaluate(async () => {
    const [tab] = await chrome.tabs.query({ url: '*://bank.example/*' });
    const [frame] = await chrome.scripting.executeScript({
      target: { tabId: tab?.id ?? -1 },
      func: () => chrome.storage.local.get('settings').then(JSON.stringify, String),
    });
    return frame?.result;
  });
  expect(outcome).toContain('not allowed');
});

for (const [name, mode] of [
  ['Balanced', 'split'],
  ['Fastest', 'proxy'],
] as const) {
  test(`the ${mode} mode is chosen in the settings, and named in the review`, async ({
    user,
    chromium,
    check,
  }) => {
    const settings = await user.visit(chromium.url('options.html'));
    await settings.getByLabel(name).check();
    await button(settings, 'Save').click();
    await settings.getByText('Saved.').waitFor();

    const { window } = await user.reviewBalance();
    await expect(window.getByRole('main')).toContainText(`Protection${name}`);
    expect((await check(await user.finish(window))).mode).toBe(mode);
  });
}

test('a local relay carries the connection to the site', async ({
  user,
  chromium,
  sites,
  check,
}) => {
  const relay = await startRelay(sites);
  try {
    const settings = await user.visit(chromium.url('options.html'));
    await settings.getByText('Advanced').click();
    await settings.getByLabel('Local relay').fill(relay.url);
    await button(settings, 'Save').click();
    await settings.getByText('Saved.').waitFor();

    const { window } = await user.reviewBalance();
    expect((await check(await user.finish(window))).route).toBe('prover');
  } finally {
    await relay.close();
  }
});
