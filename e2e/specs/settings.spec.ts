import { expect, test } from '../support/fixtures.ts';
import { startRelay } from '../support/programs.ts';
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
  await expect(home.getByText('The verifier answers')).toBeVisible();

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

test('the access key does not follow a change of verifier', async ({ user, chromium }) => {
  const settings = await user.visit(chromium.url('options.html'));
  const key = settings.getByLabel('Access key');
  await settings.getByText('Advanced').click();
  await key.fill('for the first verifier');
  await button(settings, 'Save').click();
  await settings.getByText('Saved.').waitFor();
  await expect(key).toHaveValue('for the first verifier');

  await settings.getByLabel('Verifier’s address').fill('https://second.example');
  await expect(key).toHaveValue('');
  await button(settings, 'Save').click();
  await settings.getByText('Saved.').waitFor();
  await expect(key).toHaveValue('');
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
