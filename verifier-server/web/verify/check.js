// Checks a proof in the browser, with the same module as the npm package.

import { runChecker } from './checker.js';
import { keySet, NotChecked } from './verifier.js';

/** @import { Refusal, Report } from './types.js' */

export const WHERE = 'The check runs in your browser, and the file is not sent anywhere.';

/**
 * @param {Uint8Array} file
 * @returns {Promise<{ report?: Report, refusal?: Refusal }>}
 */
export async function check(file) {
  if (typeof WebAssembly === 'undefined') {
    throw new NotChecked('This browser has WebAssembly turned off. Run `jurat verify`.');
  }
  const now = Math.floor(Date.now() / 1000);
  return runChecker({ now, report: true }, file, JSON.stringify(await keySet()));
}
