// The page behind a proof request's link. Its types are in comments, and checked strictly,
// so that cargo alone can build the server.

import { byId, element } from '../verify/draw.js';
import { drawAsks } from './asks.js';
import { browserKind, prepareHelp } from './help.js';

/**
 * @typedef {object} Page What the verifier adds to a request for this page.
 * @property {string | null} name
 * @property {string | null} description
 * @property {string[]} hidden_among
 * @property {import('./asks.js').Wanted[]} requests
 * @property {import('./help.js').Install} install
 * @typedef {{ audience: string, expires_at: number, page: Page }} ProofRequest
 * @typedef {{ type: string, error?: { message?: string } }} Reply
 */

const PING_MS = 1000;
const link = location.origin + location.pathname;

/** @param {string} text */
function say(text) {
  byId('status').textContent = text;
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
  byId('help').hidden = found;
  return found;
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
    byId('request').hidden = true;
    return say(`Done. Your proof is with ${audience}, and you can close this page.`);
  }
  say(reply.error?.message ?? 'The proof did not arrive. Try again.');
}

const state = await load();
if ('request' in state) {
  const { audience, expires_at, page } = state.request;
  byId('audience').textContent = audience;
  byId('expiry').textContent = new Date(expires_at * 1000).toLocaleString('en-GB', {
    dateStyle: 'long',
    timeStyle: 'short',
  });
  if (page.name) byId('name').replaceChildren(element('bdi', page.name));
  byId('description').textContent = page.description;
  byId('items').replaceChildren(...drawAsks(page.requests, page.hidden_among));
  prepareHelp(page.install, link);
  byId('request').hidden = false;
  const button = byId('prove');
  button.addEventListener('click', async () => {
    button.toggleAttribute('disabled', true);
    await prove(audience);
    button.toggleAttribute('disabled', false);
  });
  button.hidden = !(await findExtension()) && !browserKind();
} else {
  say(state.message);
}
