// Bodies as strings of one character a byte, since only text passes between a page and the extension.

/** More arguments than this can overflow the stack. */
const CHUNK = 8192;

export function toByteString(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += CHUNK) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + CHUNK));
  }
  return text;
}

export function fromByteString(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

const MULTI_BYTE = /^(big5|euc-|gb|shift_jis)/;
const tables = new Map<string, Map<string, string>>();

/** The bytes of each character of a legacy encoding. Browsers can only decode these. */
function tableOf(decoder: TextDecoder): Map<string, string> {
  const table = tables.get(decoder.encoding) ?? new Map<string, string>();
  if (table.size > 0) return table;
  const add = (...bytes: number[]) => {
    const character = decoder.decode(Uint8Array.from(bytes));
    if (!table.has(character)) table.set(character, String.fromCharCode(...bytes));
  };
  for (let first = 0x80; first <= 0xff; first++) {
    add(first);
    if (!MULTI_BYTE.test(decoder.encoding)) continue;
    for (let second = 0x40; second <= 0xfe; second++) add(first, second);
  }
  tables.set(decoder.encoding, table);
  return table;
}

function decoderFor(charset?: string): TextDecoder {
  try {
    return new TextDecoder(charset);
  } catch {
    // A browser ignores a charset that it does not know.
    return new TextDecoder();
  }
}

/**
 * The bytes that a browser decoded to `text`. A byte-order mark is not in the text, but shows in
 * `length`, the number of bytes that arrived. UTF-16 and ISO-2022, which no proof reads, give nothing.
 */
export function undecode(text: string, charset?: string, length?: number): string | undefined {
  const decoder = decoderFor(charset);
  const utf8 = toByteString(new TextEncoder().encode(text));
  // The mark overrules the charset.
  if (length === utf8.length + 3) return `\xef\xbb\xbf${utf8}`;
  if (decoder.encoding === 'utf-8') return utf8;
  if (/^(utf-16|iso-2022)/.test(decoder.encoding)) return undefined;
  return text.replace(/\P{ASCII}/gu, (character) => tableOf(decoder).get(character) ?? '?');
}
