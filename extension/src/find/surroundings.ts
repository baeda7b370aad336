// Holds what stands around a click against what stands around a JSON value. The other values of a row
// or a card should be members of the same object, and the rest of a column those of the same list.
import { cached } from '../shared/collections.ts';
import type { Click } from './click.ts';
import { follow, isContainer, type JsonValue, lineageOf, stepsTo, within } from './json.ts';
import { isList, rowAmongOthers } from './json-rows.ts';
import { rarityOf, type Shown } from './match.ts';

/** Where no row is known, this many texts count as the click's card. */
const CARD_TEXTS = 16;
/** Or this many, in an element that repeats as cards do. */
const REPEATED_CARD_TEXTS = 32;
const MAX_RELATIVES = 300;
const MAX_ROWS = 2000;

export interface Column {
  list: JsonValue;
  /** The step of the click's lineage that is the row. */
  depth: number;
  /** The share of the other rows on screen that the list has too. */
  share: number;
  /** Texts that all equal the clicked one agree with any list that repeats the value. */
  isVaried: boolean;
  /** The row at the click's position, if the screen shows the list in its own order. */
  row?: JsonValue;
}

/** A list stands for its length. */
const textOf = (value: JsonValue | undefined) =>
  value?.type === 'array' ? String(value.children.length) : (value?.text ?? '');

/** Whether `part` stands in `text` as words of its own. */
function hasWords(text: string, part: string): boolean {
  const at = part.length > 3 && text.length <= 400 ? text.indexOf(part) : -1;
  const edges = (text[at - 1] ?? '') + (text[at + part.length] ?? '');
  return at >= 0 && /\p{L}/u.test(part) && !/[\p{L}\p{N}_-]/u.test(edges);
}

/** An object whose members are records of one shape, under their ids or names. */
function isIndex({ type, children }: JsonValue): boolean {
  const shapes = children
    .slice(0, 4)
    .map((it) => it.type === 'object' && it.children.map(({ name }) => name).join());
  return type === 'object' && shapes.length > 1 && shapes.every((it) => it && it === shapes[0]);
}

/** The first values in an object and in its objects, but not those of its lists. */
function relativesIn(holder: JsonValue): JsonValue[] {
  const own: JsonValue[] = [];
  for (const it of within(holder, (inner) => !isList(inner) && !isIndex(inner))) {
    if (!isContainer(it) && own.push(it) >= MAX_RELATIVES) break;
  }
  return own;
}

export function surroundingsOf(click: Click) {
  const { lineage } = click;
  const matches = (shown: Shown, text: string) =>
    (click.match(shown, text)?.certainty ?? 'doubtful') !== 'doubtful';
  // A column's signs may stand in the next one.
  const matchesInSize = (shown: Shown, text: string) =>
    matches(shown, text) || !!click.match(shown, text)?.number;
  const columns = new Map<JsonValue, Map<string, Column | undefined>>();
  const members = new Map<JsonValue, JsonValue[]>();
  const matching = new Map<JsonValue, Map<Shown, JsonValue[]>>();

  function holdColumn(list: JsonValue, steps: JsonValue[]): Column | undefined {
    const rows = list.children.slice(0, MAX_ROWS);
    const values = rows.map((row) => textOf(follow(row, steps)));
    for (const [depth, { column }] of lineage.entries()) {
      if (!column) continue;
      const fits = column.texts.map((text) =>
        values.map((value) => matchesInSize(click.shown(text), value)),
      );
      const others = column.texts.flatMap((text, at) =>
        text && at !== column.own ? [{ text, at }] : [],
      );
      // A text that repeats the clicked one needs a row of its own.
      const found = others.filter(
        ({ text, at }) =>
          (fits[at]?.filter(Boolean).length ?? 0) > Number(text === column.texts[column.own]),
      );
      if (others.length === 0 || 2 * found.length <= others.length) continue;
      const starts = (direction: number) =>
        rows.flatMap((_, start) =>
          fits.every((fit, at) => fit[start + direction * at]) ? [start] : [],
        );
      const [start, ...more] = starts(1);
      const isInOrder = start !== undefined && more.length === 0 && starts(-1).length === 0;
      const isVaried = found.some(({ text }) => text !== column.texts[column.own]);
      return {
        list,
        depth,
        isVaried,
        share: found.length / others.length,
        row: isInOrder ? rows[start + column.own] : undefined,
      };
    }
    return undefined;
  }

  /** How the value's list agrees with a column on the screen, if it does. */
  function columnOf(value: JsonValue): Column | undefined {
    const row = lineageOf(value).find(
      ({ parent }) =>
        parent &&
        (parent.type === 'array' || isIndex(parent)) &&
        parent.children.length > 1 &&
        !(parent === value.parent && isList(parent.parent)),
    );
    const list = row?.parent;
    if (!list) return undefined;
    const steps = stepsTo(value, row);
    const known = cached(columns, list, () => new Map<string, Column | undefined>());
    const path = JSON.stringify(steps.map(({ name }) => name));
    return cached(known, path, () => holdColumn(list, steps));
  }

  /** The members of `holder` that mean a text on the screen, or are a part of it. */
  function meaning(holder: JsonValue, shown: Shown): JsonValue[] {
    const relatives = cached(members, holder, () => relativesIn(holder));
    const known = cached(matching, holder, () => new Map<Shown, JsonValue[]>());
    const isPart = ({ type, text }: JsonValue) =>
      type === 'string' && (hasWords(shown.text, text) || hasWords(text, shown.text));
    const fits = (it: JsonValue) => matches(shown, it.text) || isPart(it);
    return cached(known, shown, () => relatives.filter(fits));
  }

  /** The objects whose members belong with a value: those up to its row, and then only outer rows. */
  function holdersOf(value: JsonValue): JsonValue[] {
    const ancestors = lineageOf(value).slice(1);
    const isMany = (it?: JsonValue) =>
      it !== undefined && ((isList(it) && it.children.length > 1) || isIndex(it));
    const end = ancestors.findIndex(isMany);
    return ancestors
      .filter((it, at) => !isMany(it) && (end < 0 || at < end || isMany(it.parent)))
      .slice(0, 4);
  }

  /** The rings of texts around the click, out to the step `depth` or else to the end of its card. */
  function ringsTo(depth: number | undefined): Shown[][] {
    let count = 0;
    const counts = lineage.map(({ texts }) => (count += texts.length));
    const isInCard = (total: number, at: number) =>
      total <= (lineage[at]?.column ? REPEATED_CARD_TEXTS : CARD_TEXTS) || !counts[at - 1];
    return lineage
      .slice(0, (depth ?? counts.findLastIndex(isInCard)) + 1)
      .map(({ texts }) =>
        [...new Set(texts)]
          .filter((it) => it !== click.picked.text)
          .slice(0, REPEATED_CARD_TEXTS)
          .map(click.shown),
      )
      .filter((ring) => ring.length > 0);
  }

  /** How much of each ring and of those inside it the relatives of `values` account for. The address may name a record too. */
  function nearOf(values: JsonValue[], rings: Shown[][], url: string): number[] {
    const { pathname, searchParams } = new URL(url);
    const inAddress = [...pathname.split('/'), ...searchParams.values()].filter(
      (it) => it.length > 3,
    );
    const holders = values[0] ? holdersOf(values[0]) : [];
    let sum = 0;
    return rings.map((ring) => {
      for (const shown of ring) {
        const at = inAddress.includes(shown.text)
          ? 0
          : holders.findIndex(
              (holder) =>
                (isIndex(holder.parent ?? holder) && matches(shown, String(holder.name))) ||
                meaning(holder, shown).some((it) => !values.includes(it)),
            );
        if (at >= 0) sum += (at === 0 ? 1 : 0.5) * (rarityOf(shown) === 'common' ? 0.2 : 1);
      }
      return sum;
    });
  }

  /**
   * Whether the rest of the value's list speaks against it. Another row may fit what stands around the
   * click better, or the screen may show the other rows with other numbers than this member has.
   */
  function isContradicted(values: JsonValue[], rings: Shown[][], url: string): boolean {
    const [value] = values;
    const row = value && rowAmongOthers(value);
    if (!value || !row?.parent || rings.length === 0) return false;
    const [own, column, steps] = [nearOf(values, rings, url), columnOf(value), stepsTo(value, row)];
    const others = row.parent.children.slice(0, MAX_ROWS).filter((it) => it !== row);
    const isRival = (other: JsonValue) => {
      const twin = follow(other, steps);
      const leads = twin
        ? nearOf([twin], rings, url).map((near, ring) => near - (own[ring] ?? 0))
        : [-1];
      // Without a column, a row that fits as well shows that the click is in none of them.
      return leads.every((lead) => lead > -0.01) && (!column || leads.some((lead) => lead > 0.01));
    };
    if (others.some(isRival)) return true;
    const depth = lineage.findIndex((step) =>
      step.column?.texts.every((it) => !it || click.shown(it).numbers.length > 0),
    );
    const beyond = column || depth < 0 ? [] : (lineage[depth + 1]?.texts ?? []).map(click.shown);
    const isOfOtherRow = (shown: Shown) =>
      shown.numbers.length === 0 &&
      meaning(row, shown).length === 0 &&
      others.some((it) => meaning(it, shown).length > 0);
    return beyond.some(isOfOtherRow);
  }

  const around = (rings: Shown[][]) => (member: JsonValue) =>
    [click.own, ...rings.flat()].some((shown) => matches(shown, member.text));
  return { isContradicted, columnOf, ringsTo, nearOf, around };
}
