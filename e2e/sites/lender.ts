// A relying party: it asks for a proof in its page, and checks it on its server.
import { readFile } from 'node:fs/promises';
import { JuratError, verifyAttestation } from 'jurat';
import { cookie, json, page, type Site, secret } from './http.ts';

const BRAND = { name: 'Sample Lender', colour: '#0f5e6b' };

const APPLICATION = `<p>To borrow up to €50,000, prove that you hold at least €10,000 at Sample Bank.
We never see your balance or your login.</p>
<button id="apply">Prove it with Jurat</button>
<p id="outcome" role="status"></p>
<script type="importmap">{ "imports": { "jurat/page": "/jurat.js" } }</script>
<script type="module">
import { requestProof } from 'jurat/page';

const post = async (path, body) => (await fetch(path, { method: 'POST', body })).json();
const outcome = document.getElementById('outcome');
const button = document.getElementById('apply');

button.onclick = async () => {
  button.disabled = true;
  try {
    outcome.textContent = 'Waiting for Jurat…';
    const { verifier, template, nonce } = await post('/challenge');
    const attestation = await requestProof({ verifier, template, nonce });
    outcome.textContent = (await post('/apply', attestation)).message;
  } catch (error) {
    outcome.textContent = error.message;
  }
  button.disabled = false;
};
</script>`;

/** What the lender accepts. The same template drives the extension and the check. */
export function balanceTemplate(bank: URL) {
  return {
    v: 2,
    name: 'Proof of funds',
    login_url: bank.href,
    max_age: 600,
    // The sample bank's root is not a public one. Leave this out for a real site.
    allow: { custom_trust: true },
    requests: [
      {
        site: bank.hostname,
        port: Number(bank.port),
        method: 'GET',
        path: ['api', 'account'],
        content_type: 'application/json',
        fields: [
          { selector: '$.owner.name', type: 'string' },
          { selector: '$.currency', type: 'string' },
        ],
        claims: [{ selector: '$.balance', type: 'number', op: '>=', value: '10000' }],
      },
    ],
  };
}

/** A real lender would bundle it with its other scripts. */
async function pageModule() {
  const body = await readFile(new URL(import.meta.resolve('jurat/page')));
  return { status: 200, headers: { 'Content-Type': 'text/javascript' }, body };
}

export function lender(options: { origin: string; verifier: string; bank: URL }): Site {
  const { origin, verifier } = options;
  const template = balanceTemplate(options.bank);
  const nonces = new Map<string, string>();

  /** An applicant keeps one nonce until it is used. A new one would spoil a proof that is under way. */
  function challenge(known = '') {
    const applicant = nonces.has(known) ? known : secret();
    const nonce = nonces.get(applicant) ?? secret();
    nonces.set(applicant, nonce);
    const reply = json({ verifier, template, nonce });
    reply.headers['Set-Cookie'] = `applicant=${applicant}; Secure; HttpOnly; SameSite=Strict`;
    return reply;
  }

  async function apply(applicant: string, attestation: string) {
    const nonce = nonces.get(applicant);
    nonces.delete(applicant);
    if (!nonce) return json({ message: 'Start the application again.' }, 400);
    try {
      const { fields } = await verifyAttestation(attestation, {
        jwks: `${verifier}/.well-known/jwks.json`,
        template,
        audience: origin,
        nonce,
      });
      if (fields['$.currency']?.text !== 'EUR') return json({ message: 'We need euros.' }, 400);
      return json({ message: `Approved. Thank you, ${fields['$.owner.name']?.text}.` });
    } catch (error) {
      if (!(error instanceof JuratError)) throw error;
      return json({ message: `We could not accept this proof. ${error.message}` }, 400);
    }
  }

  return (request) => {
    const route = `${request.method} ${request.url.pathname}`;
    if (route === 'GET /') return page(BRAND, 'Apply for a loan', APPLICATION);
    if (route === 'POST /challenge') return challenge(cookie(request, 'applicant'));
    if (route === 'POST /apply') return apply(cookie(request, 'applicant') ?? '', request.body);
    return route === 'GET /jurat.js' ? pageModule() : undefined;
  };
}
