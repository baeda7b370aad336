// The page's behaviour: take a file or pasted text, check it against this verifier's keys, show the result.

import { utf8 } from './bytes.js';
import { ensure, JuratError } from './error.js';
import { element, report, warnings } from './report.js';
import { MAX_TOKEN_LENGTH, signatureOf, TOO_LARGE } from './token.js';
import { checkNotInFuture, verifyToken } from './verify.js';

const fileInput = /** @type {HTMLInputElement} */ (document.getElementById('file'));
const textInput = /** @type {HTMLTextAreaElement} */ (document.getElementById('text'));
const verdict = /** @type {HTMLElement} */ (document.getElementById('verdict'));
const details = /** @type {HTMLElement} */ (document.getElementById('report'));

/** Causes that say nothing about the proof. */
const NOT_CHECKED = ['jwks_unreachable', 'invalid_jwks', 'insecure_page', 'not_one_file'];

/** @type {import('./verify.js').Reader} */
const reader = {
  async keySet() {
    try {
      const response = await fetch('.well-known/jwks.json', {
        cache: 'no-cache',
        signal: AbortSignal.timeout(15_000),
      });
      return await response.json();
    } catch {
      throw new JuratError(
        'jwks_unreachable',
        "This verifier's keys could not be loaded. Try again in a moment.",
        'network',
      );
    }
  },
  async isSignedBy(token, key) {
    const signed = utf8(token.compact.slice(0, token.compact.lastIndexOf('.')));
    const signature = signatureOf(token);
    return (
      signature !== undefined &&
      crypto.subtle.verify({ name: 'ECDSA', hash: 'SHA-256' }, key, signature, signed)
    );
  },
};

/** Counts the inputs, so that a slow check cannot put its result under a later one. */
let latest = 0;

/** @param {() => Promise<string | Uint8Array>} read */
async function check(read) {
  const turn = ++latest;
  show('busy', 'Checking…', '');
  try {
    ensure(
      isSecureContext,
      'insecure_page',
      'Browsers check signatures only on https pages. Open this page over https.',
    );
    const verified = await verifyToken(await read(), reader);
    const now = Math.floor(Date.now() / 1000);
    checkNotInFuture(verified, now);
    if (turn !== latest) return;
    const sections = report(verified, now);
    if (verified.presented) {
      show(
        'valid',
        'Valid presentation',
        'This verifier signed the attestation inside it, and all that its holder adds is proven.',
      );
    } else {
      show(
        'valid',
        'Valid attestation',
        'This verifier signed it, and nothing in it has been changed.',
      );
    }
    verdict.firstElementChild?.append(...warnings(verified, now));
    details.append(...sections);
  } catch (error) {
    if (turn !== latest) return;
    if (!(error instanceof JuratError))
      show(
        'invalid',
        'Not checked',
        'The file could not be read. Choose it again, or paste its text.',
      );
    else
      show(
        'invalid',
        NOT_CHECKED.includes(error.code) ? 'Not checked' : 'Not valid',
        error.message,
      );
  }
  verdict.scrollIntoView({ block: 'nearest' });
}

/**
 * @param {string} state
 * @param {string} title
 * @param {string} sentence
 */
function show(state, title, sentence) {
  verdict.replaceChildren(element(`div.${state}`, element('h2', title), element('p', sentence)));
  details.replaceChildren();
}

/** @param {File[]} files */
function checkFiles([file, ...others]) {
  textInput.value = '';
  check(async () => {
    ensure(file && others.length === 0, 'not_one_file', 'Choose one file at a time.');
    ensure(file.size <= MAX_TOKEN_LENGTH, 'too_large', TOO_LARGE);
    return new Uint8Array(await file.arrayBuffer());
  });
}

function checkText() {
  fileInput.value = '';
  if (textInput.value.trim()) {
    check(async () => textInput.value);
  } else {
    latest++;
    verdict.replaceChildren();
    details.replaceChildren();
  }
}

textInput.addEventListener('input', checkText);
fileInput.addEventListener('change', () => checkFiles([...(fileInput.files ?? [])]));
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  const files = event.dataTransfer?.files;
  if (!files?.length) return;
  event.preventDefault();
  fileInput.files = files;
  checkFiles([...files]);
});
// Text may have been pasted while the script was loading.
if (textInput.value) checkText();
