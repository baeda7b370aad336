// What the search for a value asks of the Rust core, which alone knows what a proof can read.
import { contentTypeOf, type Source } from '../capture/source.ts';
import type { Problem } from '../shared/problem.ts';
import type { Preview } from '../shared/protocol.ts';
import { encodeJob, type Loaded } from '../worker/wasm.ts';

/** What a text means in one of the formats of claims. The value is a plain decimal, or in ISO form. */
export interface Reading {
  type: 'number' | 'date' | 'instant';
  format: string | null;
  value: string;
}

export interface Outlined {
  name: string;
  parent: number;
  attributes: [name: string, value: string][];
  /** The text before each child, and that after the last. */
  texts: string[];
}

export interface Target {
  /** An index into the page's outline. */
  element: number;
  wanted: 'text' | 'count' | { part: string } | { attribute: string } | { json: string };
  /** Elements at which no selector may start. */
  unstable?: number[];
}

export type Suggestion = { selector: string; value: string } | { problem: Problem };
export type Core = ReturnType<typeof coreOf>;

export function coreOf(rust: Loaded['bindings']) {
  const known = new Map<string, Reading[]>();
  return {
    readings(text: string): Reading[] {
      if (text.length > 64 || !/\d/.test(text)) return [];
      const readings = known.get(text) ?? JSON.parse(rust.readings(text));
      known.set(text, readings);
      return readings;
    },
    canonicalSelector: rust.canonicalSelector,
    jsonGuard: rust.jsonGuard,
    isJsonLines: rust.isJsonLines,
    outline: (source: Source): Outlined[] =>
      JSON.parse(rust.outline(source.bytes, contentTypeOf(source))),
    suggest: (source: Source, targets: Target[]): Suggestion[] =>
      JSON.parse(rust.suggest(source.bytes, contentTypeOf(source), JSON.stringify(targets))),
    /** What a proof would show for a selector, and its AND gates. Throws why there can be none. */
    read(source: Source, selector: string): { value: string; gates: number } {
      const plan = {
        requests: [{ method: 'GET', url: new URL(source.url).origin, headers: [] }],
        selections: [{ reveal: [selector], claims: [], commit: [], hide: [] }],
      };
      const heads = [{ status: 200, headers: [['Content-Type', contentTypeOf(source)]] }];
      const json = rust.preview(...encodeJob({ plan }), JSON.stringify(heads), [source.bytes]);
      const { exchanges, cost }: Preview = JSON.parse(json).disclosed;
      return { value: exchanges[0]?.fields[0]?.value ?? '', gates: cost.and_gates };
    },
  };
}
