/** @typedef {'user' | 'site' | 'verifier' | 'network'} Fault */

/** A refusal, with a stable code and a sentence that says what to do. */
export class JuratError extends Error {
  /**
   * Private to Jurat.
   * @param {string} code
   * @param {string} message
   * @param {Fault} [fault]
   */
  constructor(code, message, fault = 'user') {
    super(printable(message));
    this.name = 'JuratError';
    /** A stable name for the cause, such as `bad_signature`. */
    this.code = code;
    /** Who can put it right. */
    this.fault = fault;
  }
}

/**
 * @param {unknown} condition
 * @param {string} code
 * @param {string} message
 * @returns {asserts condition}
 */
export function ensure(condition, code, message) {
  if (!condition) throw new JuratError(code, message);
}

const DECEPTIVE =
  /[\p{Cc}\u00ad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\u{e0000}-\u{e007f}]/gu;

/**
 * Escapes every character that could break a line, reorder text or hide in it.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(DECEPTIVE, (c) =>
    c === '\n' ? '\\n' : `\\u{${c.codePointAt(0)?.toString(16)}}`,
  );
}

/**
 * Someone else's text, short enough for a message.
 * @param {string} text
 */
export function quoted(text) {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}
