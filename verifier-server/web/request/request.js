// The page behind a proof request's link. Its types are in comments, and checked strictly,
// so that cargo alone can build the server.

/**
 * @typedef {{ selector: string, op?: string, value?: unknown }} Item
 * @typedef {{ site: string, fields?: Item[], claims?: Item[], commitments?: Item[] }} Wanted
 * @typedef {{ audience: string, expires_at: number, template: { requests: Wanted[] } }} ProofRequest
 * @typedef {{ type: string, error?: { message?: string } }} Reply
 */

const PING_MS = 1000;
const link = location.origin + location.pathname;

/** @param {string} id */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {string} text */
function say(text) {
  element('status').textContent = text;
}

/**
 * Posts to the extension, and waits for its reply.
 * @param {'ping' | 'request'} type
 * @returns {Promise<Reply>}
 */
function send(type) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join('-');
  const done = new AbortController();
  return new Promise((resolve) => {
    /** @param {MessageEvent} event */
    const listen = ({ source, origin, data }) => {
      if (source !== window || origin !== location.origin) return;
      if (data?.jurat !== 1 || data.id !== id || data.type === type) return;
      done.abort();
      resolve(data);
    };
    window.addEventListener('message', listen, { signal: done.signal });
    window.postMessage({ jurat: 1, type, id, request: link }, location.origin);
  });
}

/** Looks for the extension, and explains how to get it if it does not answer. */
async function findExtension() {
  const silence = new Promise((resolve) => setTimeout(resolve, PING_MS));
  const found = Boolean(await Promise.race([send('ping'), silence]));
  element('help').hidden = found;
  return found;
}

/** @param {Wanted} wanted */
function describe({ site, fields = [], claims = [], commitments = [] }) {
  const lines = [
    ...fields.map(({ selector }) => `Show ${selector}`),
    ...claims.map(
      ({ selector, op, value }) =>
        `Prove that ${selector} ${op} ${JSON.stringify(value)}, without showing it`,
    ),
    ...commitments.map(({ selector }) => `Commit to ${selector}, without showing it`),
  ];
  return (lines.length > 0 ? lines : ['Show that it answers you']).map((line) => {
    const item = document.createElement('li');
    item.textContent = `On ${site}: ${line}`;
    return item;
  });
}

/** @returns {Promise<{ request: ProofRequest } | { code: string, message: string }>} */
async function load() {
  try {
    const response = await fetch(link, { headers: { accept: 'application/json' } });
    const body = await response.json();
    return response.ok ? { request: body } : body;
  } catch {
    return { code: 'unreachable', message: 'The verifier does not answer. Reload to try again.' };
  }
}

/** @param {string} audience */
async function prove(audience) {
  if (!(await findExtension())) return say('The extension did not answer.');
  say('Go on in the Jurat window.');
  const reply = await send('request');
  // The verifier, not the extension, knows whether the proof arrived.
  const state = await load();
  if ('code' in state && state.code === 'request_fulfilled') {
    element('request').hidden = true;
    return say(`Done. Your proof is with ${audience}, and you can close this page.`);
  }
  say(reply.error?.message ?? 'The proof did not arrive. Try again.');
}

const state = await load();
if ('request' in state) {
  const { audience, expires_at, template } = state.request;
  element('audience').textContent = audience;
  element('expiry').textContent = new Date(expires_at * 1000).toLocaleString();
  element('items').replaceChildren(...template.requests.flatMap(describe));
  element('command').textContent = `jurat prove --request ${link} -b cookies.txt`;
  element('request').hidden = false;
  const button = element('prove');
  button.addEventListener('click', async () => {
    button.toggleAttribute('disabled', true);
    await prove(audience);
    button.toggleAttribute('disabled', false);
  });
  await findExtension();
} else {
  say(state.message);
}
