// Runs the WebAssembly module of core-rs/bindings/checker, which makes every check. The verifier's /verify page
// serves this file as it is, so it is JavaScript.

import { base64 } from './wasm.js';

/** @import { Expected, Passed, Refusal, Report } from './types.js' */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} add_argument
 * @property {() => number} call
 * @property {() => number} answer_len
 */

/** WebAssembly memory never shrinks, so an instance that has grown past this is dropped. */
const KEPT_MEMORY = 64 << 20;
/** The module takes lengths as 32-bit integers. */
const MAX_ARGUMENT = 2 ** 31 - 1;

/** @type {Refusal} */
const TOO_LARGE = {
  code: 'too_large',
  message: 'The file needs more memory than the checker has, and more than any real proof needs.',
};

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/**
 * The instance of the last call, kept because it holds the range proofs' generators.
 * @type {Exports | undefined}
 */
let idle;

/**
 * Checks a proof. The answer has one member: `refusal`, or else `report` if that was asked for, or
 * else `passed`.
 * @param {Expected} expected
 * @param {(string | Uint8Array)[]} files The token, the key set and, if there is one, the template.
 * @returns {Promise<{ passed?: Passed, report?: Report, refusal?: Refusal }>}
 */
export async function runChecker(expected, ...files) {
  compiled ??= WebAssembly.compile(fromBase64(base64));
  const module = await compiled;
  const checker = idle ?? /** @type {Exports} */ (new WebAssembly.Instance(module).exports);
  const hasGrown = () => checker.memory.buffer.byteLength > KEPT_MEMORY;
  // A call that ends early leaves its instance in no known state, so only a whole call puts it back.
  idle = undefined;
  try {
    for (const file of [JSON.stringify(expected), ...files]) {
      const bytes = typeof file === 'string' ? new TextEncoder().encode(file) : file;
      const start = checker.add_argument(Math.min(bytes.length, MAX_ARGUMENT));
      if (start === 0) return { refusal: TOO_LARGE };
      new Uint8Array(checker.memory.buffer).set(bytes, start);
    }
    const start = checker.call();
    const json = new Uint8Array(checker.memory.buffer, start, checker.answer_len());
    const answer = JSON.parse(new TextDecoder().decode(json));
    if (!hasGrown()) idle = checker;
    return answer;
  } catch (error) {
    // Rust traps when it reaches the module's memory limit.
    if (error instanceof WebAssembly.RuntimeError && hasGrown()) return { refusal: TOO_LARGE };
    throw error;
  }
}

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}
