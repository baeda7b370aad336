import { page, type Site, withLogin } from './http.ts';

const BRAND = { name: 'Sample Power', colour: '#9a3412' };

const BILL = `<p id="due" class="figure">€84.20</p>
<dl>
<dt>Customer</dt><dd id="name">Zoë Müller</dd>
<dt>Supply address</dt><dd id="address">12 Linden Street, 10115 Berlin</dd>
<dt>Date of birth</dt><dd id="born">1994-05-17</dd>
</dl>`;

/** A utility bill: the usual proof of address and of age. */
export function power(): Site {
  return withLogin(BRAND, '/bill', ({ url }) =>
    url.pathname === '/bill' ? page(BRAND, 'Your December bill', BILL) : undefined,
  );
}
