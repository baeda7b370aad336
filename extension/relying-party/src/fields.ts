// Gives each shown value its JavaScript type.

import type { Field } from './public.js';
import { fromBase64url, JuratError, quoted } from './shared.js';

/**
 * A value that was shown. `text` is exactly what was attested: use it for amounts and long ids, which a
 * `number` may round.
 */
export type TypedField = { text: string } & (
  | { type: 'string' | 'date'; value: string }
  | {
      type: 'number';
      value: number;
      /** If a presentation opened it, how it was read from text. A template pins this. */
      format?: string;
    }
  | { type: 'boolean'; value: boolean }
  | { type: 'null'; value: null }
  | { type: 'object'; value: Record<string, unknown> }
  | { type: 'array'; value: unknown[] }
  | { type: 'bytes'; value: Uint8Array }
);

export function typedField({ selector, type, value: text, format }: Field): TypedField {
  const unreadable = (): never => {
    throw new JuratError(
      'malformed',
      `The field ${quoted(selector)} is not a valid ${type}.`,
      'site',
    );
  };
  switch (type) {
    case 'number':
    case 'boolean':
    case 'null':
    case 'object':
    case 'array':
      try {
        return { type, value: JSON.parse(text), text, ...(format != null && { format }) };
      } catch {
        return unreadable();
      }
    case 'bytes':
      return { type, value: fromBase64url(text) ?? unreadable(), text };
    default:
      return { type: type === 'date' ? type : 'string', value: text, text };
  }
}
