// How to get the extension, or how to take the link to a browser that can have it.

import { byId } from '../verify/draw.js';

/** @typedef {Record<'chrome' | 'firefox', { store?: string, zip?: string } | null>} Install */

/** Which build of the extension this browser takes. Phones and Safari take none. */
export function browserKind() {
  const agent = navigator.userAgent;
  if (/Android|iPhone|iPad|Mobile/.test(agent)) return undefined;
  if (agent.includes('Firefox/')) return 'firefox';
  return agent.includes('Chrome/') ? 'chrome' : undefined;
}

/**
 * @param {Install} install
 * @param {string} link
 */
export function prepareHelp(install, link) {
  const kind = browserKind();
  byId('install').hidden = !kind;
  if (kind) showSteps(kind, install[kind] ?? {});
  if (kind) byId('move').querySelector('h2')?.replaceChildren('Or go on in another browser');
  offerLink(link);
  byId('command').textContent = `jurat prove --request ${link} -b cookies.txt`;
}

/**
 * @param {'chrome' | 'firefox'} kind
 * @param {{ store?: string, zip?: string }} source
 */
function showSteps(kind, { store, zip }) {
  const step = byId(store ? 'from-store' : zip ? 'from-zip' : 'from-sender');
  step.querySelector('a')?.setAttribute('href', store ?? `../request/${zip}`);
  step.hidden = false;
  byId(`load-${kind}`).hidden = !zip;
  byId('host').textContent = location.host;
}

/** @param {string} link */
function offerLink(link) {
  const field = /** @type {HTMLInputElement} */ (byId('link'));
  const title = 'A request for a proof';
  field.value = link;
  byId('copy').addEventListener('click', async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(link);
      byId('copied').textContent = 'Copied.';
    } catch {
      byId('copied').textContent = 'This browser lets no page copy. Copy the selected link.';
    }
  });
  byId('share').hidden = !('share' in navigator);
  // Closing the browser's sheet counts as a failure, and needs no message.
  byId('share').addEventListener('click', () =>
    navigator.share({ title, url: link }).catch(() => {}),
  );
  const [subject, body] = [title, link].map(encodeURIComponent);
  byId('mail').setAttribute('href', `mailto:?subject=${subject}&body=${body}`);
}
