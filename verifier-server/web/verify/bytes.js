// Conversions between text, bytes and integers.

import { JuratError } from './error.js';

/** @param {string} text */
export function utf8(text) {
  return new TextEncoder().encode(text);
}

/**
 * @param {Uint8Array} bytes
 * @param {string} [encoding]
 * @returns {string | undefined} the text with any byte-order mark, unless the bytes are not valid
 */
export function decodeText(bytes, encoding = 'utf-8') {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/**
 * Decodes a file as editors and shells save it: UTF-8 or UTF-16, with or without a byte-order mark.
 * @param {string | Uint8Array} file
 */
export function readText(file) {
  const text = typeof file === 'string' ? file : decodeText(file, encodingOf(file));
  if (text === undefined) {
    throw new JuratError('not_text', 'The file is not UTF-8 or UTF-16 text. Save it as UTF-8.');
  }
  return text.replace(/^\ufeff+/, '');
}

/** @param {Uint8Array} bytes */
function encodingOf([first, second]) {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8';
}

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer> | undefined} the bytes, if this is their one unpadded spelling
 */
export function fromBase64url(text) {
  // The last character of a short group may carry no stray bits.
  const last = [/^.?$/, /^$/, /[AQgw]/, /[AEIMQUYcgkosw048]/][text.length % 4];
  if (/[^\w-]/.test(text) || !last?.test(text.slice(-1))) return undefined;
  const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/**
 * Reads a little-endian integer.
 * @param {Uint8Array} bytes
 */
export function toInteger(bytes) {
  return bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
}

/**
 * Writes a little-endian integer.
 * @param {bigint | number} integer
 * @param {number} length
 */
export function fromInteger(integer, length) {
  return Uint8Array.from({ length }, (_, at) => Number((BigInt(integer) >> BigInt(8 * at)) & 255n));
}
