// The rows in which an element lies. CSS cannot name a row by its text, so a proof shows one of its
// cells. If a new row then takes its position, that cell differs from the review, and the user is asked.

import { looksLikeSecret } from '../capture/secrets.ts';
import type { Alignment } from './alignment.ts';
import type { Click } from './click.ts';
import { squeeze } from './match.ts';
import { ancestry, childAt, isDrawn, type SentElement } from './outline.ts';
import { uniqueSets } from './place.ts';

const MAX_KEYS = 3;
/** A larger element is a part of the page's layout, and no row. */
const MAX_ROW_ELEMENTS = 120;
const CHANGING = /\b(ago|now|today|yesterday|tomorrow)\b/i;

export interface SentRow {
  row: SentElement;
  /** Sets of its cells that no other row has, the steadiest first. */
  keys: SentElement[][];
}

function rankOf(cell: SentElement, click: Click): number | undefined {
  const { text = '' } = cell;
  const { date, numbers, words } = click.shown(text);
  if (text.length < 2 || text.length > 80 || CHANGING.test(text) || looksLikeSecret('', text))
    return undefined;
  if (date) return 1;
  if (numbers.length > 0 && words === 0) return text.startsWith('#') ? 1 : undefined;
  return /\d{4} ?\d{4}|@/.test(text) ? 3 : 2;
}

function keysOf(
  row: SentElement,
  value: SentElement,
  page: SentElement[],
  click: Click,
  onScreen: Set<string>,
): SentElement[][] {
  const others = row.parent?.children.filter((it) => it !== row && it.name === row.name) ?? [];
  const isUnique = (cells: SentElement[]) => {
    const paths = cells.map((cell) => ({
      steps: ancestry(cell).slice(0, ancestry(cell).indexOf(row)),
      text: cell.text,
    }));
    return !others.some((other) =>
      paths.every(
        ({ steps, text }) =>
          steps.reduceRight<SentElement | undefined>(childAt, other)?.text === text,
      ),
    );
  };
  const isInnermost = (it: SentElement) => it.texts.some((text) => text.trim());
  const holdsValue = (it: SentElement) =>
    ancestry(value).includes(it) || ancestry(it).includes(value);
  const fit = page
    .slice(row.index, row.index + row.size)
    .filter(
      (it) =>
        it === value ||
        (isInnermost(it) && !holdsValue(it) && isDrawn(it) && onScreen.has(squeeze(it.text ?? ''))),
    )
    .flatMap((cell) => {
      const rank = rankOf(cell, click);
      // The clicked value is the key that discloses least.
      return rank === undefined ? [] : [{ cell, rank: cell === value ? 0 : rank }];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ cell }) => cell);
  return uniqueSets(fit, isUnique).slice(0, MAX_KEYS);
}

/** The row of a table or of a list in which `value` lies, unless an id of its own names it. */
export function rowOf(
  value: SentElement,
  { pairs, unstable }: Alignment,
  page: SentElement[],
  click: Click,
): SentRow | undefined {
  const onScreen = new Set<string>();
  for (const { sent, step } of pairs) {
    for (const text of step.texts) onScreen.add(squeeze(text));
    const isNamed = /^\D+$/.test(sent.attributes.get('id') ?? '') && !unstable.includes(sent.index);
    if (isNamed || sent.size > MAX_ROW_ELEMENTS) return undefined;
    const hasNamesakes =
      (sent.parent?.children.filter(({ name }) => name === sent.name).length ?? 0) > 1;
    const isRow = sent.name === 'tr' || (step.column && (sent.name === 'li' || sent !== value));
    // In a table's cell, the blocks around a value are its layout.
    const isInCell =
      sent.name !== 'tr' &&
      ancestry(sent)
        .slice(0, 4)
        .some(({ name }) => name === 'td');
    if (isRow && hasNamesakes && !isInCell && (onScreen.size > 0 || sent.name === 'li')) {
      return { row: sent, keys: keysOf(sent, value, page, click, onScreen) };
    }
  }
  return undefined;
}
