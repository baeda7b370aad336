import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.ts';
import { execute } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';
import { button, download, heading } from '../support/user.ts';

const FOREIGN_OPENINGS = new URL(
  '../../core-rs/attestation/tests/fixtures/openings.json',
  import.meta.url,
);

test('a proof is viewed, made a template, exported, deleted, imported and made again', async ({
  user,
  chromium,
  sites,
  verifier,
  check,
}) => {
  const attestation = await user.finish((await user.reviewBalance()).window);
  const page = await user.visit(chromium.url('app.html#history'));
  const entry = page.getByRole('link', { name: 'bank.example' });
  await entry.waitFor();
  await inspect(page, 'history');
  const backup = await download(page, 'Export all');

  await entry.click();
  expect(await download(page, 'Download proof')).toBe(attestation);
  const [file, template] = [join(verifier.folder, 'proof'), join(verifier.folder, 'template')];
  writeFileSync(file, attestation);
  writeFileSync(template, await download(page, 'Save as a template'));
  expect(
    await execute('jurat', ['verify', file, '--jwks', verifier.jwks, '--template', template]),
  ).toContain('12,345.60');

  await button(page, 'Delete').click();
  await inspect(page, 'proof');
  await button(page, 'Delete for good').click();
  await page.getByText('No proofs yet').waitFor();
  await inspect(page, 'history-empty');

  async function importText(text: string) {
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      button(page, 'Import').click(),
    ]);
    await chooser.setFiles({ name: 'file', mimeType: 'text/plain', buffer: Buffer.from(text) });
  }
  await importText('{"v":9}');
  await expect(page.getByRole('alert')).toContainText('not a proof or a backup');
  await importText(backup.replace('"labels"', '"openings": "{}", "labels"'));
  await expect(page.getByRole('alert')).toContainText('openings');
  await importText(`\uFEFF${backup.replaceAll('\n', '\r\n')}\r\n`);
  await expect(page.getByRole('status')).toHaveText('Imported 1 proof.');
  await importText(attestation);
  await expect(page.getByRole('status')).toContainText('already have');

  sites.account.balance = 777;
  await entry.click();
  await expect(page.getByRole('status')).toContainText('came from a file');
  await button(page, 'Prove again').click();
  await heading(page, 'Prove it again').waitFor();
  await inspect(page, 'again');
  await button(page, 'Continue').click();
  const [exchange] = (await check(await user.finish(page))).exchanges;
  expect(exchange?.fields).toMatchObject([{ selector: 'css:#balance', value: '€777.00' }]);
});

test('a backup holds a proof that was made after History was opened', async ({
  user,
  chromium,
}) => {
  const { window } = await user.reviewBalance();
  const first = await user.finish(window);
  const page = await user.visit(chromium.url('app.html#history'));
  const again = await user.visit(chromium.url('app.html#history'));
  await again.getByRole('link', { name: 'bank.example' }).click();
  await button(again, 'Prove again').click();
  await button(again, 'Continue').click();
  const second = await user.finish(again);
  const backup = await download(page, 'Export all');
  expect([first, second].map((attestation) => backup.includes(attestation))).toEqual([true, true]);
});

test('a proof of a single-page app is made again with the token of the open tab', async ({
  user,
  chromium,
  check,
}) => {
  const tab = await user.logIn('broker');
  const window = await user.pick(tab, '#total');
  await button(window, 'Reload the page and look again').click();
  await window.getByRole('region').waitFor();
  await button(window, 'Review').click();
  await user.finish(window);
  await tab.close();

  const page = await user.visit(chromium.url('app.html#history'));
  await page.getByRole('link', { name: 'broker.example' }).click();
  await button(page, 'Prove again').click();
  await button(page, 'Continue').click();
  await button(page, 'Open broker.example').click();
  const [exchange] = (await check(await user.finish(page))).exchanges;
  expect(exchange?.fields).toMatchObject([{ selector: '$.total', value: '48210.5' }]);
});

test('a sealed value stays hidden, and a fact about it is presented later', async ({
  user,
  chromium,
  tap,
  verifier,
  check,
}) => {
  const window = await user.pick(await user.logIn('bank'), '#balance');
  await window.getByLabel('Seal for later').check();
  await button(window, 'Review').click();
  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(exchange?.commitments).toMatchObject([{ selector: 'css:#balance', type: 'number' }]);
  expect(tap.received().includes('12,345')).toBe(false);

  const page = await user.visit(chromium.url('app.html#history'));
  const backup = { name: 'backup', mimeType: 'text/plain' };
  const buffer = Buffer.from(await download(page, 'Export all'));
  await page.locator('input[type=file]').setInputFiles({ ...backup, buffer });
  await expect(page.getByRole('status')).toContainText('already have');
  const mispaired = JSON.parse(buffer.toString());
  mispaired.proofs[0].openings = readFileSync(FOREIGN_OPENINGS, 'utf8');
  await page
    .locator('input[type=file]')
    .setInputFiles({ ...backup, buffer: Buffer.from(JSON.stringify(mispaired)) });
  await expect(page.getByRole('alert')).toContainText('openings of another');
  await page.getByRole('link', { name: 'bank.example' }).click();
  await button(page, 'Share a sealed value').click();
  await page.getByLabel('Prove a fact').check();
  await page.getByLabel('Who is it for?').fill('https://landlord.example');
  const disclosed = page.getByRole('region', { name: 'What the file will tell them' });
  await expect(disclosed).toContainText('was sealed');
  await page.getByRole('spinbutton').fill('20000');
  await expect(page.getByRole('alert')).toContainText('is not true');
  await expect(button(page, 'Download the file')).toBeDisabled();

  const file = join(verifier.folder, 'presentation');
  async function present(...nonce: string[]) {
    writeFileSync(file, await download(page, 'Download the file'));
    const flags = ['--audience', 'https://landlord.example', ...nonce, '--json'];
    return JSON.parse(await execute('jurat', ['verify', file, '--jwks', verifier.jwks, ...flags]))
      .exchanges[0];
  }
  await page.getByRole('spinbutton').fill('5000');
  await expect(disclosed).toContainText('was at least €5,000');
  await expect(disclosed).not.toContainText('12,345');
  expect(await present()).toMatchObject({ fields: [], claims: [{ op: '>=', value: '5000' }] });
  await inspect(page, 'present');
  await page.getByLabel('Show it').check();
  await expect(disclosed).toContainText('was €12,345.6');
  await page.getByLabel('They gave me a code').check();
  await page.getByLabel('one-time code').fill('4711');
  expect(await present('--nonce', '4711')).toMatchObject({ fields: [{ value: '12345.6' }] });
});
