// Gives each shown value its JavaScript type.

import { fromBase64 } from './checker.js';
import { JuratError } from './error.js';
import type { Field } from './types.js';

/**
 * A value that the proof shows. `text` is exactly what was attested: use it for amounts and long ids, which a
 * `number` may round.
 */
export type TypedField = { text: string } & (
  | { type: 'string'; value: string }
  | {
      type: 'date' | 'instant' | 'time';
      /** In ISO form. */
      value: string;
      /** The format in which the site wrote it. A template fixes which is accepted. */
      format?: string;
    }
  | {
      type: 'number';
      value: number;
      /** The format in which the site wrote it, if a presentation opened it. */
      format?: string;
    }
  | { type: 'boolean'; value: boolean }
  | { type: 'null'; value: null }
  | { type: 'object'; value: Record<string, unknown> }
  | { type: 'array'; value: unknown[] }
  | { type: 'bytes'; value: Uint8Array }
  /** An optional field that the answer is proven to lack. */
  | { type: 'absent'; value: undefined }
);

/** Parses a field's attested text by its type. */
export function typedField(field: Field): TypedField {
  try {
    return decode(field);
  } catch {
    throw new JuratError('malformed', `A field is not a valid ${field.type}.`, 'site');
  }
}

function decode({ type, value: text, format }: Field): TypedField {
  switch (type) {
    case 'number':
    case 'boolean':
    case 'null':
    case 'object':
    case 'array':
      return { type, value: JSON.parse(text), text, ...(format != null && { format }) };
    case 'bytes':
      return { type, value: fromBase64(text.replaceAll('-', '+').replaceAll('_', '/')), text };
    case 'date':
    case 'instant':
    case 'time':
      return { type, value: text, text, ...(format != null && { format }) };
    case 'absent':
      return { type, value: undefined, text };
    default:
      return { type: 'string', value: text, text };
  }
}
