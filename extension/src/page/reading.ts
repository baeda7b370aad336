// What a person means when they point at part of a page.
import type { Picked, Step } from '../shared/messages.ts';
import { columnHeading, labelOf } from './captions.ts';
import {
  isElement,
  isField,
  isNamed,
  parentOf,
  shownNodes,
  textOf,
  tidy,
  writtenText,
} from './text.ts';

export { textOf };

const MAX_VALUE_CHARACTERS = 2000;
/** Of the texts around a value, and of the rows around its own. */
const MAX_NEIGHBOURS = 40;
const MAX_NEIGHBOUR_CHARACTERS = 200;
/** How many texts of one ancestor are looked at. */
const MAX_SCANNED = 2000;

const UNIT = String.raw`(?:[-+−–()%\s]|[A-Z]{0,2}\p{Sc}|[A-Z]{3}|[DC][Rr])*`;
/** What gives the number before it its size. */
const SIZE = String.raw`(?:\s?(?:[kKMGT]i?B|[kKMB]|bn|Mio\.?|[mb]illion|kWh|kg|km))?`;
/** One number, with nothing but a sign, a size and a currency. */
const AMOUNT = new RegExp(
  String.raw`^${UNIT}\d(?:\d|\s?[.,'’]\s?\d|\s\d{3})*[.,]?${SIZE}${UNIT}$`,
  'u',
);
const SIGN = /^(?:[-−–]\s?\p{Sc}?|[DC][Rr])$/u;

const isAmount = (text: string) => text.length < 32 && AMOUNT.test(text);
const isInline = (element: Element) => getComputedStyle(element).display === 'inline';

/** The element that holds the whole value: sites often wrap the cents or the sign on their own. */
export function valueElement(target: Element): Element | undefined {
  let element = target;
  // A field's value is no part of the text around it, nor is a cell's a part of the next.
  while (element.parentElement && !isField(element) && !element.matches('td, th')) {
    if (!isAmount(textOf(element.parentElement))) break;
    element = element.parentElement;
  }
  const { length } = textOf(element);
  return length > 0 && length <= MAX_VALUE_CHARACTERS ? innermost(element) : undefined;
}

/** The innermost element that holds all of this one's text. */
function innermost(element: Element): Element {
  const text = textOf(element);
  const inner = !isField(element) && [...element.children].find((it) => textOf(it) === text);
  return inner ? innermost(inner) : element;
}

/** The outermost element that holds no more than this one's text. */
function outermost(element: Element): Element {
  const parent = element.parentElement;
  return parent && textOf(parent) === textOf(element) ? outermost(parent) : element;
}

/** The elements whose texts are the values in `root`. A text beside other elements stands for itself. */
function* valuesIn(root: Node, except?: Node): Generator<[Node, string]> {
  let last: Node | undefined;
  for (const node of shownNodes(root, except)) {
    const holder = isElement(node) ? node : parentOf(node);
    const whole = holder?.childElementCount === 0 || isElement(node) ? holder : undefined;
    const value = (holder && isAmount(textOf(holder)) && valueElement(holder)) || whole || node;
    if (value !== last) yield [value, isElement(value) ? textOf(value) : tidy(value.nodeValue)];
    last = value;
  }
}

/** Up to `count` texts that `ancestor` shows outside its child `own`, the nearest to it first. */
function textsAround(ancestor: Element, own: Element, count: number): string[] {
  const [before, after]: [string[], string[]] = [[], []];
  for (const [node, text] of count > 0 ? valuesIn(ancestor, own) : []) {
    const isBefore = own.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING;
    if (text && text.length <= MAX_NEIGHBOUR_CHARACTERS) (isBefore ? before : after).push(text);
    if (after.length >= count || before.length >= MAX_SCANNED) break;
  }
  const byDistance = [before.reverse(), after].flatMap((side) => [...side.entries()]);
  return byDistance
    .sort(([a], [b]) => a - b)
    .slice(0, count)
    .map(([, text]) => text);
}

const namesakesOf = (element: Element) =>
  [...(element.parentNode?.children ?? [])].filter((it) => it.localName === element.localName);

/** What the rows around `row` show at the place to which `below` leads, if it has any like it. */
function columnOf(row: Element, below: Step[]): Step['column'] {
  if (row.matches('td, th, dd')) return undefined;
  const isAlike = (other: Element) =>
    other.className === row.className ||
    row.matches('tr, li') ||
    [...row.classList].some((name) => other.classList.contains(name));
  const rows = namesakesOf(row).filter(isAlike);
  const first = Math.max(0, rows.indexOf(row) - MAX_NEIGHBOURS / 2);
  const follow = (from: Element | undefined, { name, position }: Step) =>
    [...((from?.shadowRoot ?? from)?.children ?? [])].filter((it) => it.localName === name)[
      position - 1
    ];
  const cells = rows
    .slice(first, first + MAX_NEIGHBOURS)
    .map((it) => ({ isOwn: it === row, cell: below.reduceRight(follow, it) }))
    .filter(({ cell }) => cell);
  const texts = cells.map(({ cell }) => textOf(cell).slice(0, MAX_NEIGHBOUR_CHARACTERS));
  const own = cells.findIndex(({ isOwn }) => isOwn);
  return texts.length > 1 && own >= 0 ? { texts, own } : undefined;
}

function lineageOf(element: Element): Step[] {
  const lineage: Step[] = [];
  let [below, room]: [Element | undefined, number] = [undefined, MAX_NEIGHBOURS];
  for (let step: Element | undefined = element; step; step = parentOf(step)) {
    const texts: string[] = below ? textsAround(step, below, room) : [];
    lineage.push({
      name: step.localName,
      position: namesakesOf(step).indexOf(step) + 1,
      id: step.getAttribute('id') ?? '',
      classes: [...step.classList].slice(0, 12),
      texts,
      column: room > 0 ? columnOf(step, lineage) : undefined,
    });
    [below, room] = [step, room - texts.length];
  }
  return lineage;
}

/** Whether a dash in this cell stands for "none": its column has a name, or numbers in other rows. */
function isBlankCell(cell: Element): boolean {
  const row = cell.parentElement;
  if (!row) return false;
  const column = [...row.children].indexOf(cell);
  const others = namesakesOf(row).slice(0, MAX_NEIGHBOURS);
  const hasNumbers = others.some((it) => /\d/.test(textOf(it.children[column])));
  return hasNumbers || /\p{L}{5}/u.test(columnHeading(cell) ?? '');
}

/** A sign that a style draws, or that stands on its own right beside the amount. */
function signOf(element: Element): string | undefined {
  const outer = outermost(element);
  const drawn = [element, outer].flatMap((it) =>
    ['::before', '::after'].map((side) => getComputedStyle(it, side).content.slice(1, -1)),
  );
  const beside = (side: 'previousSibling' | 'nextSibling') => {
    let node = outer[side];
    while (node && (node.nodeType === Node.COMMENT_NODE || !tidy(node.textContent)))
      node = node[side];
    if (!node) return '';
    if (isElement(node))
      return /^[-−–]$/.test(textOf(node)) && !isInline(node) && isBlankCell(node)
        ? ''
        : textOf(node);
    // In "Rent - 420.10" and "10-20" the dash parts two things.
    const touching =
      side === 'previousSibling' ? /(?:^|[^\d])([-−–]\p{Sc}?)$/u : /^([-−–])(?:\s|$)/;
    return touching.exec(node.nodeValue ?? '')?.[1] ?? tidy(node.nodeValue).replace(/^[-−–]$/, '');
  };
  return [...drawn, beside('previousSibling'), beside('nextSibling')]
    .map(tidy)
    .find((it) => SIGN.test(it));
}

/** "$10.99" for `$10<sup>99</sup>`, whose text reads "$1099". */
function withRaisedCents(element: Element, text: string): string {
  const parts = [...shownNodes(element)].map((node) => tidy(node.nodeValue));
  const cents = parts.findLastIndex((part) => /\d/.test(part));
  const isRaised = /^\d\d$/.test(parts[cents] ?? '') && /\d$/.test(parts[cents - 1] ?? '');
  if (!isRaised || element.childElementCount === 0 || !isAmount(text.replaceAll(' ', '')))
    return text;
  const point = /\.\d{3}$/.test(parts[cents - 1] ?? '') ? ',' : '.';
  return parts.toSpliced(cents, 0, point).join('');
}

function isEdited(field: Element): boolean {
  if (isNamed(field, 'select')) return !field.selectedOptions[0]?.defaultSelected;
  const { value, defaultValue } = field as HTMLInputElement;
  return isField(field) && value !== defaultValue;
}

/** The text under the pointer, if icons part the element's text into several values. */
function pieceAt(element: Element, { clientX: x, clientY: y }: Pointer): string | undefined {
  const pieces = [...shownNodes(element)];
  const hasIcons =
    [...element.children].filter((it) => !textOf(it) && it.localName !== 'br').length > 1;
  const isUnder = (node: Node) => {
    const range = element.ownerDocument.createRange();
    range.selectNode(node);
    return [...range.getClientRects()].some(
      (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
    );
  };
  const isSeveral =
    hasIcons &&
    pieces.length > 1 &&
    pieces.length < 12 &&
    pieces.every((it) => it.parentNode === element) &&
    !isAmount(textOf(element));
  return (isSeveral && tidy(pieces.find(isUnder)?.nodeValue)) || undefined;
}

export type Pointer = Pick<MouseEvent, 'clientX' | 'clientY'>;

/** All that tells where the value in this element came from. A pick by the keys has no pointer. */
export function describe(target: Element, pointer?: Pointer): Picked {
  const element = innermost(target);
  const text = (pointer && pieceAt(element, pointer)) ?? withRaisedCents(element, textOf(element));
  const holders = [element, parentOf(element), outermost(element)];
  const fuller = holders.flatMap((it) =>
    it && textOf(it) === textOf(element)
      ? ['datetime', 'title', 'data-original-title'].map((name) => tidy(it.getAttribute(name)))
      : [],
  );
  const { ownerDocument } = element;
  const setting = {
    language: ownerDocument.documentElement.lang,
    lineage: lineageOf((isNamed(element, 'select') && element.selectedOptions[0]) || element),
    written: writtenText(element).slice(0, 2 * MAX_VALUE_CHARACTERS),
    sign: isAmount(text) && !/[-−–(]/.test(text) ? signOf(element) : undefined,
    fuller: [...new Set(fuller)].filter((it) => it && it.length <= MAX_NEIGHBOUR_CHARACTERS),
    isEdited: isEdited(element),
  };
  return { text, label: labelOf(element), setting };
}
