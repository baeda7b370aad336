// Takes the place of check.js in a verifier that was built without the checker's module. The server
// checks an attestation that it signed, and so has seen already. Nothing else leaves the browser.

import { ask, keySet, NotChecked } from './verifier.js';

/** @import { Refusal, Report } from './types.js' */

export const WHERE =
  'An attestation that names one of its keys is sent to this verifier to be checked. ' +
  'A presentation is never sent, so this page cannot check one.';

/** A header, a payload and an ES256 signature, with nothing before or after. */
const TOKEN = /^([\w-]+)\.[\w-]+\.[\w-]{86}$/;
/** What saving or mailing adds to a token: byte-order marks, the zeros of UTF-16, blanks and quotes. */
const PACKAGING = /[\0\s"\ufffd]/g;

/**
 * @param {Uint8Array} file
 * @returns {Promise<{ report?: Report, refusal?: Refusal }>}
 */
export async function check(file) {
  const token = new TextDecoder().decode(file).replace(PACKAGING, '');
  const header = headerOf(token);
  if (header?.typ === 'jurat-presentation+jwt') {
    throw new NotChecked(
      'This is a presentation. It may hold values that the verifier has never seen, so it was not sent. Run `jurat verify` on it.',
    );
  }
  if (header?.typ !== 'jurat+jwt') {
    throw new NotChecked(
      'This is not an attestation, or a part of it is missing, so it was not sent.',
    );
  }
  if (!(await keySet()).keys.some(({ kid }) => kid === header.kid)) {
    throw new NotChecked(
      'Another verifier signed this, or its key was revoked, so it was not sent.',
    );
  }
  const { status, json } = await ask('verify/report', { method: 'POST', body: token });
  if (status === 200) return { report: json };
  if (status === 400) return { refusal: json };
  throw new NotChecked(json.message);
}

/**
 * @param {string} token
 * @returns {{ typ?: unknown, kid?: unknown } | undefined}
 */
function headerOf(token) {
  const [, encoded = ''] = TOKEN.exec(token) ?? [];
  try {
    return JSON.parse(atob(encoded.replaceAll('-', '+').replaceAll('_', '/')));
  } catch {
    return undefined;
  }
}
