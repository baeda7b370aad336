import { labelFor } from '../shared/labels.ts';
import type { Picked } from '../shared/messages.ts';
import { type JsonValue, leaves, parseJson } from './json.ts';
import { matcher } from './match.ts';
import { contentTypeOf, isSafe, type Source } from './source.ts';

const MAX_PLACES = 12;

/** Where a value sits in a site's answer. */
export interface Place {
  source: Source;
  selector: string;
  value: string;
  /** A JSON number, not text that looks like one. */
  isNumber: boolean;
}

/** Finds shown text in HTML, and returns selectors for it, best first. */
export type FindText = (body: Uint8Array, contentType: string, text: string) => Promise<string[]>;

const parsed = new WeakMap<Source, JsonValue[]>();

/** The JSON in an answer: all of it, or what its script elements hold. */
export function jsonOf(source: Source): JsonValue[] {
  const known = parsed.get(source);
  if (known) return known;
  const text = new TextDecoder().decode(source.bytes);
  const roots = [parseJson(text)];
  if (!roots[0] && contentTypeOf(source).includes('html')) {
    const page = new DOMParser().parseFromString(text, 'text/html');
    for (const { id, textContent } of page.querySelectorAll('script[id][type*=json]')) {
      roots.push(parseJson(textContent ?? '', `css:script#${CSS.escape(id)} $`));
    }
  }
  const found = roots.filter((root) => root !== undefined);
  parsed.set(source, found);
  return found;
}

export function placeOf(source: Source, { selector, text, type }: JsonValue): Place {
  return { source, selector, value: text, isNumber: type === 'number' };
}

/** Every place that may carry the picked value, the likeliest first. */
export async function findPlaces(sources: Source[], picked: Picked, findText: FindText) {
  const rate = matcher(picked.text);
  const words = picked.label.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const found: { place: Place; score: number }[] = [];
  function consider(place: Place, score: number) {
    if (score === 0) return;
    const name = labelFor(place.selector).toLowerCase();
    const captioned = words.some((word) => name.includes(word));
    found.push({
      place,
      score: score + (captioned ? 0.04 : 0) + (isSafe(place.source) ? 0.02 : 0),
    });
  }

  for (const source of sources) {
    const roots = jsonOf(source);
    for (const root of roots) {
      for (const leaf of leaves(root)) consider(placeOf(source, leaf), rate(leaf.text));
    }
    if (roots[0]?.selector === '$') continue;
    const selectors = await findText(source.bytes, contentTypeOf(source), picked.text);
    // After the best, only elements with a name of their own are likely to be other places.
    for (const selector of selectors.filter(
      (text, index) => index === 0 || /^css:[^>]*$/.test(text),
    )) {
      // Below an exact match in JSON, whose position is proven too.
      consider({ source, selector, value: picked.text, isNumber: false }, 0.85);
    }
  }
  const ranked = found.sort((a, b) => b.score - a.score);
  return ranked.slice(0, MAX_PLACES).map(({ place }) => place);
}
