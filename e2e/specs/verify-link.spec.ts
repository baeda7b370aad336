// The page behind a request's link, for a person who does not have the extension.

import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, devices, expect, test } from '@playwright/test';
import { programPath } from '../../scripts/lib/artifacts.ts';
import { startSites } from '../sites/index.ts';
import { findChromium } from '../support/chromium.ts';
import { execute, startVerifier, type Verifier } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';

const STORE = 'https://addons.example/jurat';

const template = {
  v: 2,
  name: 'Savings for <b>the flat</b>\u202e',
  description: 'We need to see three months of rent.',
  allow: { routes: ['prover'], hidden_among: ['bank.example', 'credit.example', 'loans.example'] },
  requests: [
    {
      site: 'bank.example',
      method: 'GET',
      path: ['api'],
      content_type: 'application/json',
      fields: [{ label: 'Your name', selector: '$.owner.name' }],
      claims: [
        { label: 'Savings', selector: '$.balance', type: 'number', op: '>=', value: '10000' },
      ],
    },
  ],
};

async function makeLink({ url, dataDir }: Verifier): Promise<string> {
  const flags = ['--audience', 'https://landlord.example', '--data-dir', dataDir];
  const { key } = JSON.parse(
    await execute('jurat-verifier', ['api-keys', 'create', 'a', ...flags]),
  );
  const headers = { Authorization: `Bearer ${key}` };
  const body = JSON.stringify({ template });
  const answer = await (
    await fetch(`${url}/v1/requests`, { method: 'POST', headers, body })
  ).json();
  expect(answer).toHaveProperty('link');
  return answer.link;
}

test('a link says what is asked, and leads to the extension or to a computer', async () => {
  // As `npm run build` leaves them: the program, with the packed extension beside it.
  const folder = mkdtempSync(join(tmpdir(), 'jurat-'));
  const program = join(folder, 'jurat-verifier');
  copyFileSync(programPath('jurat-verifier'), program);
  writeFileSync(join(folder, 'jurat-chrome.zip'), 'the packed extension');
  const sites = await startSites();
  const verifier = await startVerifier(sites, { program, args: ['--firefox-store', STORE] });
  const args = ['--disable-background-networking', '--disable-component-update'];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  try {
    const link = await makeLink(verifier);
    const open = async (device: string) => {
      const permissions = ['clipboard-read', 'clipboard-write'];
      const page = await browser.newPage({ ...devices[device], permissions });
      await page.goto(link);
      await page.getByRole('button', { name: 'Copy the link' }).waitFor();
      return page;
    };

    const page = await open('Desktop Chrome');
    await expect(page.locator('#name')).toHaveText('Savings for <b>the flat</b>\\u{202e}');
    await expect(page.locator('#items h3')).toContainText(
      'any one of bank.example, credit.example, loans.example',
    );
    await expect(page.locator('#items li')).toHaveText([
      /You show.*Your name.*owner\.name/,
      /You prove.*Savings.*balance is at least 10,000/,
    ]);
    await expect(page.getByText('Load unpacked')).toBeVisible();
    const downloading = page.waitForEvent('download');
    await page.getByRole('link', { name: 'download Jurat' }).click();
    expect(readFileSync(await (await downloading).path(), 'utf8')).toBe('the packed extension');
    await inspect(page, 'link');

    const firefox = await open('Desktop Firefox');
    await expect(firefox.getByRole('link', { name: 'Add Jurat' })).toHaveAttribute('href', STORE);
    await expect(firefox.getByText('Temporary Add-on')).toBeHidden();

    const phone = await open('Pixel 7');
    await expect(phone.getByRole('heading', { name: 'on a computer' })).toBeVisible();
    await expect(phone.locator('#install')).toBeHidden();
    await expect(phone.locator('#prove')).toBeHidden();
    await phone.getByRole('button', { name: 'Copy the link' }).click();
    await expect(phone.locator('#copied')).toHaveText('Copied.');
    expect(await phone.evaluate('navigator.clipboard.readText()')).toBe(link);
    await inspect(phone, 'link-phone');
  } finally {
    await Promise.all([browser.close(), verifier.close(), sites.close()]);
    rmSync(folder, { recursive: true });
  }
});
