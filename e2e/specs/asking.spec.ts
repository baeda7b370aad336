// What a version 2 template looks like to the user, and what the asker hears when things go wrong.
import type { Page } from '@playwright/test';
import { verifyAttestation } from 'jurat';
import { page as htmlPage, json, type Reply } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { balanceTemplate } from '../sites/lender.ts';
import { expect, provenRequests, test } from '../support/fixtures.ts';
import { execute } from '../support/programs.ts';
import { inspect } from '../support/screens.ts';
import { ask, button, clickToClose, heading, type User } from '../support/user.ts';

/** The lender's template with other items. The quickest mode will do here. */
function templateWith(sites: Sites, items: object = {}, more: object = {}) {
  const template = balanceTemplate(new URL(sites.url('bank')));
  const allow = { ...template.allow, modes: ['proxy'] };
  return { ...template, allow, requests: [{ ...template.requests[0], ...items }], ...more };
}

async function openLender(user: User): Promise<Page> {
  await user.browser.configure({ mode: 'proxy' });
  await user.logIn('bank');
  const page = await user.visit(user.sites.url('lender'));
  await user.letAsk(page);
  return page;
}

/** Jurat's window for a request, and what the page will hear. */
async function asking(user: User, page: Page, request: object) {
  const reply = ask(page, { nonce: 'n', ...request });
  const window = await user.windowFrom(async () => {});
  return { window, reply, heard: reply.then(({ error }) => error?.code) };
}

const LOGIN_PAGE = htmlPage({ name: 'Bank', colour: '#000' }, 'Log in', '<input type="password">');

test('a version 2 template is worded as it will be proven, and the user chooses its row', async ({
  user,
  sites,
  tap,
  verifier,
}) => {
  const rent = { date: '2026-11-01', payee: 'Linden Street Rentals', amount: -950 };
  sites.account.transactions.push(rent);
  const number = { type: 'number', op: '>=' };
  const template = templateWith(
    sites,
    {
      fields: [
        { label: 'Nothing private', selector: '$.iban' },
        { selector: 'optional($.owner.title)' },
        { label: 'Day of the rent', selector: '$.transactions[any].date' },
        { selector: '$.transactions[any].payee', value: { parameter: 'payee' } },
      ],
      claims: [
        {
          ...number,
          selector: 'sum($.transactions[?@.payee!={payee}].amount)',
          value: { parameter: 'least' },
        },
        { selector: '$.opened', type: 'date', op: '<=', value: '2 years before' },
      ],
      pseudonyms: [{ selector: '$.owner.email' }],
    },
    {
      description: 'For your rental application.',
      parameters: {
        payee: { type: 'string', value: rent.payee },
        least: { type: 'number', value: '3000' },
      },
    },
  );
  const page = await openLender(user);
  const { window, reply } = await asking(user, page, { verifier: tap.url, template });
  await expect(window.getByRole('main')).toContainText(
    /In the words of lender.example.*“Proof of funds”“For your rental application.”/,
  );
  await expect(window.getByRole('listitem')).toHaveText([
    /^IbanIts exact valueShownlender.example calls it “Nothing private”.*\$\.iban/,
    /If you have none, the proof tells that/,
    /one row in a list, which you choose/,
    /It has to be "Linden Street Rentals"/,
    /is at least 3000.*The sum of.*@\.payee!='Linden Street Rentals'/,
    /is on or before \d{4}-\d\d-\d\d.*2 years before today/,
  ]);
  await expect(window.getByRole('alert')).toContainText(/recognise you again.*\$\.owner\.email/);
  await inspect(window, 'consent-v2');

  await button(window, 'Continue').click();
  await heading(window, 'Choose a row').waitFor();
  await expect(window.getByRole('radio')).toHaveCount(2);
  await expect(button(window, 'Continue')).toBeDisabled();
  await window.getByRole('radio', { name: rent.date }).check();
  await inspect(window, 'row');
  await button(window, 'Continue').click();
  await expect(window.getByRole('main')).toContainText(
    `lender.example calls “Day of the rent”${rent.date}`,
  );
  await inspect(window, 'review-v2');
  await button(window, 'Prove and send').click();
  await expect(window.getByRole('main')).toContainText('It was sent to lender.example');

  const binding = { jwks: verifier.jwks, template, audience: sites.url('lender'), nonce: 'n' };
  const { fields } = await verifyAttestation((await reply).attestation ?? '', binding);
  expect(fields['$.transactions[any].date']?.value).toBe(rent.date);
  await expect.poll(() => user.badge()).toBe('✓');
  await clickToClose(window, 'Done');
  await expect.poll(() => user.badge()).toBe('');
});

test('two sites answer with their own logins, in one file that History keeps', async ({
  user,
  chromium,
  sites,
  tap,
  verifier,
}) => {
  const ties = (selector: string) => [{ name: 'person', selector }];
  const template = templateWith(sites, { fields: [], ties: ties('$.owner.name') });
  const bill = { site: 'power.example', port: sites.port, method: 'GET', path: ['bill'] };
  const address = { content_type: 'text/html', fields: [{ selector: 'css:#address' }] };
  const row = {
    content_type: 'text/html',
    fields: [{ selector: 'css:#accounts tr:any > td:first-child' }],
  };
  const requests = [
    ...template.requests,
    { ...bill, site: 'bank.example', path: ['accounts'], ...row },
    { ...bill, ...address, ties: ties('css:#name') },
  ];
  const page = await openLender(user);
  await chromium.agreeTo('*://*.power.example/*');
  const request = { verifier: tap.url, template: { ...template, requests } };
  const { window, reply } = await asking(user, page, request);
  await expect(window.getByRole('main')).toContainText(
    /at bank.example:.*at least 10000.*at power.example:.*css:#address.*proven to be equal/,
  );
  await inspect(window, 'consent-hosts');
  await button(window, 'Continue').click();
  const power = await user.windowFrom(() => button(window, 'Open power.example').click());
  await button(power, 'Log in').click();
  await expect(window.getByRole('radio')).toHaveCount(3);
  await window.getByRole('radio', { name: 'Savings · Zoë Müller · €27,500.25' }).check();
  await inspect(window, 'row-in-page');
  await button(window, 'Continue').click();
  await expect(window.getByRole('main')).toContainText(`power.example:${sites.port}/bill`);
  await button(window, 'Prove and send').click();
  await user.succeeds(window);
  await inspect(window, 'done-hosts');

  const bundle = (await reply).attestation ?? '';
  const binding = { jwks: verifier.jwks, audience: sites.url('lender'), nonce: 'n' };
  const { parts } = await verifyAttestation(bundle, { ...binding, template: request.template });
  expect(parts?.map(({ site }) => site)).toEqual(['bank.example', 'power.example']);
  expect(new Set(provenRequests(sites).map(({ headers }) => headers.cookie)).size).toBe(2);

  const history = await user.visit(chromium.url('app.html#history'));
  const file = { name: 'two.jurat', mimeType: 'text/plain', buffer: Buffer.from(bundle) };
  await history.locator('input[type=file]').setInputFiles(file);
  await history.getByText('You already have everything').waitFor();
  await history.getByRole('link', { name: 'bank.example, power.example' }).click();
  await expect(history.getByRole('listitem')).toHaveText([
    /at least 10,000/,
    /Savings/,
    /12 Linden Street/,
  ]);
});

test('a login page, a missing value and a false fact are told apart, for the user alone', async ({
  user,
  sites,
  tap,
}) => {
  const page = await openLender(user);
  let answer: Reply | undefined = LOGIN_PAGE;
  sites.intercept(({ url }) => (url.pathname === '/api/account' ? answer : undefined));
  const fields = [{ selector: '$.owner.name' }, { selector: '$.currency', value: 'EUR' }];
  const request = { verifier: tap.url, template: templateWith(sites, { fields }) };
  const { window, heard } = await asking(user, page, request);
  await button(window, 'Continue').click();
  await heading(window, 'Log in to bank.example').waitFor();

  answer = json({ balance: 50, currency: 'USD' });
  await button(window, 'Check again').click();
  await expect(window.getByRole('listitem')).toHaveText([
    /\$\.owner\.name.*has no such value/,
    /It has to be "EUR".*does not accept/,
    /is at least 10000.*is not true/,
  ]);
  await inspect(window, 'unmet');

  // The same faults, in the answer that the proof itself gets.
  for (const [late, explanation] of [
    [json({ ...sites.account, balance: 50 }), 'The fact “$.balance >= 10000” is not true'],
    [LOGIN_PAGE, 'sent its login page'],
  ] as const) {
    answer = undefined;
    await window.getByRole('button', { name: /^(Check|Try) again$/ }).click();
    await expect(button(window, 'Prove and send')).toBeEnabled();
    answer = late;
    await button(window, 'Prove and send').click();
    await expect(window.getByRole('alert')).toContainText(explanation);
    await expect(window.getByRole('main')).toContainText('told only that you declined');
  }
  await clickToClose(window, 'Close');
  expect(await heard).toBe('declined');
  await expect.poll(() => user.badge()).toBe('');
});

test('the asker hears of every ending, and Try again takes corrected settings', async ({
  user,
  chromium,
  sites,
  tap,
}) => {
  const page = await openLender(user);
  const request = { verifier: tap.url, template: templateWith(sites) };

  const denied = await asking(user, page, request);
  // A headless browser cannot show its prompt.
  await denied.window.evaluate('chrome.permissions.request = async () => false');
  await button(denied.window, 'Continue').click();
  expect(await denied.heard).toBe('declined');
  await heading(denied.window, 'You declined').waitFor();
  await inspect(denied.window, 'denied');
  await clickToClose(denied.window, 'Close');

  await chromium.configure({ mode: 'proxy', token: 'a wrong key' });
  const failed = await asking(user, page, request);
  await button(failed.window, 'Continue').click();
  await button(failed.window, 'Prove and send').click();
  await expect(failed.window.getByRole('alert')).toContainText(/access key.*Open Settings/);
  await inspect(failed.window, 'failed-ask');
  await clickToClose(failed.window, 'Close');
  expect(await failed.heard).toBe('proof_failed');

  const { window, heard } = await asking(user, page, request);
  await button(window, 'Continue').click();
  await button(window, 'Prove and send').click();
  await heading(window, 'did not finish').waitFor();
  await chromium.configure({ mode: 'proxy' });
  await button(window, 'Try again').click();
  await expect(button(window, 'Prove and send')).toBeEnabled();
  sites.account.owner.name = 'Zoë Other';
  await button(window, 'Prove and send').click();
  await heading(window, 'answer has changed').waitFor();
  await window.close();
  expect(await heard).toBe('declined');
  await expect.poll(() => user.badge()).toBe('');
  await expect.poll(tap.openSessions).toBe(0);
});

test('an approved proof answers its link after the tab is closed, and Delete clears the badge', async ({
  user,
  chromium,
  sites,
  verifier,
}) => {
  const create = ['api-keys', 'create', 'lender', '--audience', sites.url('lender')];
  const { key } = JSON.parse(
    await execute('jurat-verifier', [...create, '--data-dir', verifier.dataDir]),
  );
  const call = async (path: string, options = {}) => {
    const headers = { Authorization: `Bearer ${key}` };
    return (await fetch(`${verifier.url}/v1/requests${path}`, { headers, ...options })).json();
  };
  const body = JSON.stringify({ template: templateWith(sites) });
  const { id, link } = await call('', { method: 'POST', body });
  await chromium.configure({ mode: 'proxy' });
  await user.logIn('bank');
  const page = await user.visit(link);
  await user.letAsk(page);
  const window = await user.windowFrom(() => button(page, 'Continue with Jurat').click());
  await button(window, 'Continue').click();
  await expect(button(window, 'Prove and send')).toBeEnabled();

  let release = () => {};
  const held = new Promise<undefined>((resolve) => {
    release = () => resolve(undefined);
  });
  sites.intercept(() => held);
  await button(window, 'Prove and send').click();
  await heading(window, 'Making your proof').waitFor();
  await page.close();
  await window.close();
  release();
  await expect.poll(() => user.badge()).toBe('✓');
  expect((await call(`/${id}`)).status).toBe('fulfilled');

  const history = await user.visit(chromium.url('app.html#history'));
  await history.getByRole('link', { name: 'bank.example' }).click();
  await button(history, 'Delete').click();
  await button(history, 'Delete for good').click();
  await expect.poll(() => user.badge()).toBe('');
});
