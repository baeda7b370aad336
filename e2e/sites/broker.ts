import { json, page, type Site, secret, withLogin } from './http.ts';

const BRAND = { name: 'Sample Broker', colour: '#1e3a8a' };

const PORTFOLIO = {
  holder: 'Zoë Müller',
  total: 48210.5,
  currency: 'USD',
  positions: [
    { symbol: 'ACME', shares: 120, value: 30210.5 },
    { symbol: 'GLOBEX', shares: 45, value: 18000 },
  ],
};

const APP = `<p id="total" class="figure">Loading…</p>
<dl><dt>Held by</dt><dd id="holder"></dd><dt>Market</dt><dd id="market"></dd></dl>
<button id="renew">Renew session</button>
<script type="module">
let token;
const show = (id, text) => { document.getElementById(id).textContent = text; };
const api = async (path) => (await fetch(path, { headers: { Authorization: 'Bearer ' + token } })).json();
async function renew() {
  ({ token } = await (await fetch('/api/token', { method: 'POST' })).json());
  show('market', (await api('/api/market')).state);
}
document.getElementById('renew').onclick = renew;
await renew();
const { holder, total, currency } = await api('/api/portfolio');
show('holder', holder);
show('total', total.toLocaleString('en-US', { style: 'currency', currency }));
</script>`;

/** A single-page app. Each new bearer token revokes the one before. */
export function broker(): Site {
  let token = secret();
  return withLogin(BRAND, '/', ({ method, url, headers }) => {
    if (url.pathname === '/') return page(BRAND, 'Your portfolio', APP);
    if (url.pathname === '/api/token' && method === 'POST') {
      token = secret();
      return json({ token });
    }
    if (headers.authorization !== `Bearer ${token}`) return json({ error: 'Bad token.' }, 401);
    if (url.pathname === '/api/market') return json({ state: 'Open' });
    return url.pathname === '/api/portfolio' ? json(PORTFOLIO) : undefined;
  });
}
