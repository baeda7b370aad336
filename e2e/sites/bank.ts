import { createHash } from 'node:crypto';
import { escapeHtml, json, page, type Reply, type Site, withLogin } from './http.ts';

const BRAND = { name: 'Sample Bank', colour: '#14532d' };

export const sampleAccount = () => ({
  owner: { name: 'Zoë Müller', email: 'zoe@uni.example' },
  iban: 'DE89370400440532013000',
  balance: 12345.6,
  currency: 'EUR',
  opened: '2019-03-14',
  transactions: [
    { date: '2026-11-30', payee: 'Northwind Payroll', amount: 3150 },
    { date: '2026-12-01', payee: 'Linden Street Rentals', amount: -980 },
    { date: '2026-12-04', payee: 'Corner Pharmacy', amount: -23.45 },
  ],
});

export type Account = ReturnType<typeof sampleAccount>;

const euros = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });

function accountPage(account: Account) {
  const rows = account.transactions.map(
    ({ date, payee, amount }) =>
      `<tr><td>${date}</td><td>${escapeHtml(payee)}</td><td>${euros.format(amount)}</td></tr>`,
  );
  return page(
    BRAND,
    'Current account',
    `<p id="balance" class="figure">${euros.format(account.balance)}</p>
<dl>
<dt>Account holder</dt><dd id="owner">${escapeHtml(account.owner.name)}</dd>
<dt>IBAN</dt><dd id="iban">${account.iban}</dd>
</dl>
<h2>Latest payments</h2>
<table>${rows.join('\n')}</table>
<p><a href="/accounts">All accounts</a> · <a href="/api/account">This account as JSON</a> · <a href="/logout">Log out</a></p>`,
  );
}

/** A table in which cells repeat, and tags split an amount. */
function accountsPage({ owner, balance }: Account) {
  const accounts = { Current: balance, Savings: 27500.25, Holiday: 640 };
  const rows = Object.entries(accounts).map(([name, amount]) => {
    const [whole, cents] = euros.format(amount).split('.');
    return `<tr><td>${name}</td><td>${escapeHtml(owner.name)}</td><td>${whole}<small>.${cents}</small></td></tr>`;
  });
  return page(
    BRAND,
    'All accounts',
    `<table id="accounts">
<thead><tr><th>Account</th><th>Holder</th><th>Balance</th></tr></thead>
<tbody>${rows.join('\n')}</tbody>
</table>`,
  );
}

/** Admits the page's own style and nothing else, as strict banks do. */
function withStrictPolicy(reply: Reply): Reply {
  const style = /<style>(.*)<\/style>/s.exec(String(reply.body))?.[1] ?? '';
  const hash = createHash('sha256').update(style).digest('base64');
  const policy = `default-src 'none'; img-src data:; style-src 'sha256-${hash}'`;
  return { ...reply, headers: { ...reply.headers, 'Content-Security-Policy': policy } };
}

/** A server-rendered bank with a JSON API. */
export function bank(account: Account): Site {
  return withLogin(BRAND, '/account', ({ url }) => {
    if (url.pathname === '/account') return withStrictPolicy(accountPage(account));
    if (url.pathname === '/accounts') return withStrictPolicy(accountsPage(account));
    return url.pathname === '/api/account' ? json(account) : undefined;
  });
}
