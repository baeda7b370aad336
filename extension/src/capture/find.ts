import { labelFor } from '../shared/labels.ts';
import type { Picked } from '../shared/messages.ts';
import type { Suggestion } from '../worker/tools.ts';
import { type JsonValue, leaves, parseJson, parseJsonLines } from './json.ts';
import { matcher } from './match.ts';
import { jsonInPage } from './page-json.ts';
import { contentTypeOf, isSafe, type Source } from './source.ts';

const MAX_PLACES = 12;
const JSON_LINES = /^application\/(x-)?(ndjson|jsonl|json-?lines|stream\+json)\s*(;|$)/i;

/** Where a value sits in a site's answer. */
export interface Place {
  source: Source;
  selector: string;
  value: string;
  /** A JSON number, not text that looks like one. */
  isNumber: boolean;
}

/** Finds shown text in HTML or XML, best first. Rejects if it is there and cannot be proven. */
export type FindText = (
  body: Uint8Array,
  contentType: string,
  text: string,
  at: [string, number][],
) => Promise<Suggestion[]>;

const parsed = new WeakMap<Source, JsonValue[]>();

/** The JSON in an answer: all of it, or what a page carries. */
export function jsonOf(source: Source): JsonValue[] {
  const known = parsed.get(source);
  if (known) return known;
  const [text, type] = [new TextDecoder().decode(source.bytes), contentTypeOf(source)];
  const whole = JSON_LINES.test(type) ? parseJsonLines(text) : parseJson(text);
  const found = whole ? [whole] : type.includes('html') ? jsonInPage(text) : [];
  parsed.set(source, found);
  return found;
}

export function placeOf(source: Source, { selector, text, type }: JsonValue): Place {
  return { source, selector, value: text, isNumber: type === 'number' };
}

/**
 * Every place that may carry the picked value, the likeliest first. With none, `refusal` says why the
 * value cannot be proven, if it is there.
 */
export async function findPlaces(sources: Source[], picked: Picked, findText: FindText) {
  const rate = matcher(picked.text);
  const words = picked.label.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const found: { place: Place; score: number }[] = [];
  let refusal: unknown;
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
    const { text, setting } = picked;
    const lineage = (setting?.lineage ?? []).map((it): [string, number] => [it.name, it.position]);
    try {
      const suggestions = await findText(source.bytes, contentTypeOf(source), text, lineage);
      for (const [rank, { selector, value, isPointedAt }] of suggestions.entries()) {
        // The very element comes first. Any other is a guess, and a worse one than equal JSON.
        const guess = rank === 0 ? 0.85 : 0.8;
        consider({ source, selector, value, isNumber: false }, isPointedAt ? 1.1 : guess);
      }
    } catch (error) {
      refusal ??= error;
    }
  }
  const ranked = found.sort((a, b) => b.score - a.score);
  return { places: ranked.slice(0, MAX_PLACES).map(({ place }) => place), refusal };
}
