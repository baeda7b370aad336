// From an element of a page to all that the screens offer for it.
import { labelFor } from '../shared/labels.ts';
import type { Alignment } from './alignment.ts';
import type { Click } from './click.ts';
import type { Content } from './content.ts';
import type { Target } from './core.ts';
import { type Match, readablePart, squeeze } from './match.ts';
import { ancestry, type SentElement } from './outline.ts';
import { rowOf, type SentRow } from './page-rows.ts';
import { type Answer, barePlace, type Field, type Place, type Row, type Uses } from './place.ts';
import { anyUse, OTHER_SIGN, showOnly, usesOf, waysOfText } from './ways.ts';

/** A text or an attribute of the page that could be the clicked value. */
export interface Spot {
  content: Content;
  element: SentElement;
  wanted: Target['wanted'];
  /** How it matches, if a script has reworded it. */
  match?: Match;
  alignment?: Alignment;
}

/** The element that holds only the amount's sign, which stands apart from it. */
function signBeside(element: SentElement, sign: string): SentElement | undefined {
  const outer = ancestry(element).findLast(({ text }) => text === element.text) ?? element;
  const siblings = outer.parent?.children.filter(({ text }) => text) ?? [];
  const at = siblings.indexOf(outer);
  return [siblings[at - 1], siblings[at + 1]].find((it) => it?.text === sign);
}

/** The heading over a cell, or else a word for its kind. */
function headingOf(cell: SentElement): string {
  const own = ancestry(cell).find(({ name }) => name === 'td');
  const [first] =
    ancestry(cell)
      .find(({ name }) => name === 'table')
      ?.children.flatMap(({ children }) => children)
      .filter(({ name }) => name === 'tr') ?? [];
  const isOver =
    first?.children.every(({ name }) => name === 'th') &&
    first.children.length === own?.parent?.children.length;
  return (isOver && own && first?.children[own.parent?.children.indexOf(own) ?? 0]?.text) || 'Row';
}

const usesOfCount = ({ selector, value }: Field): Uses => ({
  actions: ['show', 'claim'],
  ways: [{ selector, type: 'number', meaning: value }],
  remark: 'The verifier learns the exact number, even if the proof says less.',
});

/** Throws if no proof can read the spot. */
export function answerInPage(
  { content, element, wanted, match, alignment }: Spot,
  click: Click,
): Answer {
  const { core, picked } = click;
  const { source, page } = content;
  const { sign, written = picked.text } = picked.setting ?? {};
  const text = element.text ?? '';
  const row = alignment && rowOf(element, alignment, page, click);
  const cells = [...new Set(row?.keys.flat())];
  const part = wanted === 'text' && !match ? readablePart(text, core) : undefined;
  const signed = sign ? signBeside(element, sign) : undefined;
  const hasTime = core.readings(element.attributes.get('datetime') ?? '').length > 0;
  const isCountable = row?.row.parent?.children.every(
    (it) => it.name !== 'tr' || it.children.some(({ name }) => name === 'td'),
  );
  const isRaised =
    squeeze(picked.text).replace(/[.,](?=\d\d\D*$)/, '') === squeeze(written) &&
    squeeze(picked.text) !== squeeze(written);

  // One call asks for everything, since each call parses the page.
  const asked: Record<string, [SentElement | undefined, Target['wanted']]> = {
    own: [element, wanted],
    part: [part && part.part !== text ? element : undefined, { part: part?.part ?? '' }],
    time: [!part && hasTime ? element : undefined, { attribute: 'datetime' }],
    sign: [signed, 'text'],
    count: [isCountable ? row?.row : undefined, 'count'],
    ...Object.fromEntries(cells.map((cell) => [cell.index, [cell, 'text']])),
  };
  const targets = Object.entries(asked).flatMap(([name, [it, wanted]]) =>
    it ? [{ name, element: it.index, wanted, unstable: alignment?.unstable }] : [],
  );
  const suggestions = core.suggest(source, targets);
  const suggested = (name: string | number) =>
    suggestions[targets.findIndex((it) => it.name === String(name))];
  function fieldOf(name: string | number, label = ''): Field | undefined {
    const found = suggested(name);
    return found && 'selector' in found
      ? { ...found, label: label || labelFor(found.selector) }
      : undefined;
  }
  const own = fieldOf('own', picked.label);
  if (!own) throw (suggested('own') as { problem: unknown }).problem;

  function uses({ selector, value }: Field): Uses {
    if (match) return usesOf({ selector, value, type: 'string' }, match, picked.text, core);
    if (sign) return showOnly(OTHER_SIGN);
    if (isRaised) {
      const ways = waysOfText(selector, picked.text, core.readings(picked.text)).map((way) => ({
        ...way,
        format: `${way.format} with raised cents`,
      }));
      return {
        actions: ['claim', 'commit'],
        ways,
        remark:
          'The site sends no point before the cents, so shown text would read as a hundred times as much.',
      };
    }
    const read = fieldOf('part') ?? fieldOf('time') ?? { selector, value };
    const ways = waysOfText(read.selector, read.value, core.readings(read.value));
    // An address or a title with a number in it is more often text than an amount.
    const isText =
      read.selector !== selector &&
      ways[0]?.type === 'number' &&
      !click.own.isMoney &&
      !/^\D+:/.test(value);
    return anyUse(isText ? [{ selector, type: 'string', meaning: value }, ...ways] : ways);
  }

  function namedRow({ row, keys }: SentRow): Row {
    const steps = ancestry(row).map(({ name, position }) => name + position);
    const fields = keys.map((key) => key.map((cell) => fieldOf(cell.index, headingOf(cell))));
    const provable = fields.filter((key): key is Field[] => key.every(Boolean));
    return { id: steps.join(' '), keys: provable.map((fields) => ({ fields })) };
  }
  const count = fieldOf('count', 'Number of rows');
  const companion = fieldOf('sign', `Sign of ${own.label}`);
  const place: Place = {
    ...barePlace(source, own, sign ? click.own.text : picked.text, uses(own)),
    rows: row ? [namedRow(row)] : [],
    totals: count ? [barePlace(source, count, count.value, usesOfCount(count))] : [],
    companions: companion ? [companion] : [],
  };
  const holder = row?.row ?? ancestry(element).find((it) => it.text !== text);
  const inner = holder ? page.slice(holder.index, holder.index + Math.min(holder.size, 40)) : [];
  const beside = inner
    .filter((it) => it.size === 1 && isShort(it.text) && it.text !== text)
    .map((it) => it.text ?? '');
  return { places: [place], beside: beside.slice(0, 3) };
}

const isShort = (text = '') => text.length > 0 && text.length <= 40;

/** Whether the page has the sign that stands apart from the clicked amount. A style's is not proven. */
export const lacksSign = ({ element, match }: Spot, { picked }: Click): boolean =>
  !match && !!picked.setting?.sign && !signBeside(element, picked.setting.sign);
