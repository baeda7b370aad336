// The calls with which the screens reach the search. They run in the window's worker.
import { contentTypeOf, type Source } from '../capture/source.ts';
import type { Picked } from '../shared/messages.ts';
import type { Loaded } from '../worker/wasm.ts';
import { contentOf } from './content.ts';
import { coreOf } from './core.ts';
import { find } from './find.ts';
import { type Listed, listOf, placeOfJson } from './json-place.ts';
import { squeeze } from './match.ts';
import type { Field, Finding, Place } from './place.ts';

export function findingTools(rust: Loaded['bindings']) {
  function captioned<F extends Field>(field: F, source: Source): F {
    const caption = JSON.parse(
      rust.findCaption(source.bytes, contentTypeOf(source), field.selector),
    );
    return caption ? { ...field, caption } : field;
  }
  return {
    /** `sources` starts with the document in which the user clicked. */
    find: (sources: Source[], picked: Picked, languages: readonly string[]): Finding =>
      find(sources, picked, coreOf(rust), languages),

    /** The place with the site's captions. Each takes several parses of the page, so only a chosen one gets them. */
    withCaptions(place: Place, { label, setting }: Picked): Place {
      const { source, rows } = place;
      const { caption } = captioned(place, source);
      if (!caption) return place;
      const text = squeeze(caption.text).replace(/:$/, '');
      const around = [label, ...(setting?.lineage.flatMap(({ texts }) => texts) ?? [])];
      const isCaptionSeen = around.some((it) => squeeze(it).includes(text));
      const isColumn = caption.valueSelector.includes(':nth-last-child(');
      const isFirstCell = ({ selector }: Field) =>
        isColumn && / > t[dh](:nth-of-type\(1\))?( >|$)(?!.* > tr)/.test(selector);
      const keysOf = ({ keys }: (typeof rows)[number]) =>
        keys.map((key) => ({
          ...key,
          fields: key.fields.map((it) => (isFirstCell(it) ? captioned(it, source) : it)),
        }));
      return {
        ...place,
        caption,
        isCaptionSeen,
        rows: rows.map((row) => ({ ...row, keys: keysOf(row) })),
      };
    },

    listData: (source: Source): Listed[] => listOf(contentOf(source, coreOf(rust))),

    /** The value with this number in `listData`. */
    placeInData(source: Source, leaf: number): Place {
      const content = contentOf(source, coreOf(rust));
      const value = content.leaves[leaf];
      if (!value) throw new Error('the answer has no such value');
      return placeOfJson(value, content);
    },

    /** Whether a newer answer still has these values in their places. */
    stillHas(source: Source, fields: Field[]): boolean {
      const core = coreOf(rust);
      try {
        return fields.every(({ selector, value }) => core.read(source, selector).value === value);
      } catch {
        return false;
      }
    },
  };
}
