// From a click to a signed proof: that it is of the clicked row, and that no step discloses more unasked.
import type { Page } from '@playwright/test';
import { page as htmlPage, json } from '../sites/http.ts';
import { expect, test } from '../support/fixtures.ts';
import { inspect } from '../support/screens.ts';
import { button, heading, type User } from '../support/user.ts';

const ACCOUNT = '55501234';
const APP = `<table><thead><tr><th>Date</th><th>Payee</th><th>Amount</th></tr></thead><tbody></tbody></table>
<p>Today <b id="today"></b></p>
<script type="module">
const { today, items } = await (await fetch('/api/accounts/${ACCOUNT}/payments')).json();
const dollars = (cents) => (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' });
document.querySelector('tbody').innerHTML = items
  .map(({ day, payee, amount }) => '<tr><td>' + [day, payee, dollars(amount)].join('<td>')).join('');
document.querySelector('#today').textContent = dollars(items.length + 51232);
</script>`;

const rent = (id: number, day: string, amount = 98000) => ({ id, day, payee: 'Rent', amount });

/** Opens a list of payments. The test can change them, and make the site fail for proofs. */
async function openPayments(user: User) {
  const site = { items: [rent(72, '2026-12-01'), rent(71, '2026-11-01')], isDown: false };
  user.sites.intercept(({ url, fromBrowser }) => {
    if (url.pathname === '/payments')
      return htmlPage({ name: 'Sample Bank', colour: '#14532d' }, 'Payments', APP);
    if (!url.pathname.startsWith('/api/accounts/')) return undefined;
    return site.isDown && !fromBrowser
      ? json({}, 503)
      : json({ in: 51234, out: 51234, items: site.items });
  });
  const page = await user.logIn('bank');
  await page.goto(user.sites.url('bank', '/payments'));
  await user.record(page);
  await page.locator('td').first().waitFor();
  return { page, site };
}

async function pickAnother(user: User, window: Page, page: Page, css: string): Promise<void> {
  await window.getByRole('button', { name: 'value on the page' }).click();
  await user.point(page, css);
}

test('a fact stays of its row and stays hidden, through a second click, a failure and a new row', async ({
  user,
  check,
  tap,
}) => {
  const { page, site } = await openPayments(user);
  const amount = 'tr:nth-child(2) > td:nth-child(3)';
  const window = await user.pick(page, amount);
  const card = window.getByRole('region', { name: 'Amount' }).first();
  await expect(card.getByLabel('Its row is named by')).toHaveText(/Id: 71/);
  await card.getByLabel('Prove a fact').check();
  await card.getByRole('spinbutton').fill('900');
  await card.getByText('Add a total or a count').click();
  await inspect(window, 'choose-row');
  await button(window, 'Total amount').click();

  await pickAnother(user, window, page, '#today');
  const question = window.getByRole('group', { name: 'Which one did you mean?' });
  await expect(question.getByRole('listitem')).toHaveText([/^In 51234/, /^Out 51234/]);
  await inspect(window, 'choose-question');
  await button(window, 'None of these').click();
  await expect(window.getByRole('alert')).toContainText('no other source of “$512.34”');
  await pickAnother(user, window, page, amount);
  await expect(window.getByRole('alert')).toBeHidden();
  await expect(window.getByText('Looking in what the site sent')).toBeHidden();
  await expect(card.getByLabel('Prove a fact')).toBeChecked();
  await button(window, 'Remove Total amount').click();

  await button(window, 'Review').click();
  await expect(window.getByRole('region', { name: 'The row of Amount' })).toContainText('Id: 71');
  await window.getByText('Every detail that the verifier sees').click();
  await window.getByLabel(`/${ACCOUNT}`).uncheck();
  await expect(button(window, 'Make the proof')).toBeEnabled();
  await inspect(window, 'review-row');
  site.isDown = true;
  await button(window, 'Make the proof').click();
  await button(window, 'Try again').click();

  site.isDown = false;
  site.items.unshift(rent(73, '2027-01-01', 100));
  site.items.unshift(rent(74, '2027-01-02', 100));
  const [exchange] = (await check(await user.finish(window))).exchanges;
  expect(exchange?.fields).toEqual([]);
  expect(exchange?.claims).toMatchObject([
    { selector: '$.items[?@.id==71].amount', op: '>=', value: '900', format: 'cents' },
  ]);
  expect(tap.received().includes(ACCOUNT)).toBe(false);
});

test('a row that only its position names is asked about once the list has changed', async ({
  user,
}) => {
  const { page, site } = await openPayments(user);
  const window = await user.pick(page, 'tr:nth-child(1) > td:nth-child(3)');
  await window.getByLabel('Prove a fact').check();
  await window.getByRole('spinbutton').fill('900');
  await window.getByLabel('Its row is named by').selectOption('Only its position');
  await button(window, 'Review').click();
  site.items.unshift(rent(73, '2027-01-01'));
  await button(window, 'Make the proof').click();
  await heading(window, 'The site’s answer has changed').waitFor();
  await expect(window.getByRole('alert')).toContainText('could now be about another row');
  await inspect(window, 'changed-row');
});
