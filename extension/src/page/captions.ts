// The words with which a page names a value. They label it in Jurat's window, and prove nothing.
import { isField, isNamed, parentOf, textOf, tidy, writtenText } from './text.ts';

const MAX_CHARACTERS = 48;
const CELL = 'td, th, [role=cell], [role=gridcell]';
const HEADER = 'th, [role=columnheader]';

const isCaption = (text: string) => /\p{L}/u.test(text) && text.length <= MAX_CHARACTERS;
const cellsOf = (row: Element | null | undefined) => [...(row?.children ?? [])];
const widthOf = (cell: Element) => (cell as HTMLTableCellElement).colSpan ?? 1;

/** The heading over a cell. Nothing if its table's columns have none. */
export function columnHeading(cell: Element): string | undefined {
  const table = cell.closest('table, [role=table], [role=grid], [role=treegrid]');
  const rows = isNamed(table, 'table') ? table.rows : (table?.querySelectorAll('[role=row]') ?? []);
  const isHeadings = (row: Element) =>
    isNamed(row.parentElement, 'thead') ||
    (row.childElementCount > 1 && cellsOf(row).every((it) => it.matches(HEADER) || !textOf(it)));
  const headings = [...rows].slice(0, 3).findLast(isHeadings);
  if (!headings || headings === cell.parentElement) return undefined;
  const cells = cellsOf(cell.parentElement);
  let column = cells.slice(0, cells.indexOf(cell)).reduce((sum, it) => sum + widthOf(it), 0);
  for (const heading of cellsOf(headings)) {
    column -= widthOf(heading);
    if (column < 0) return textOf(heading);
  }
  return undefined;
}

/** "Balance (Savings)" under a heading. Without headings, only a row's own header names a cell. */
function cellCaption(cell: Element): string {
  const row = cellsOf(cell.parentElement);
  const [heading, name] = [columnHeading(cell), row[0] === cell ? '' : textOf(row[0])];
  if (heading) {
    const withRow = `${heading} (${name})`;
    return isCaption(name) && isCaption(withRow) ? withRow : heading;
  }
  const before = cell.previousElementSibling;
  const isPair = row.length === 2 || isNamed(before, 'th') || textOf(before).endsWith(':');
  return isPair ? textOf(before) : '';
}

function termOf(definition: Element | null): string {
  let term = definition;
  while (term && term.localName !== 'dt') term = term.previousElementSibling;
  return textOf(term);
}

function fieldCaption(field: Element): string {
  const label = (field as HTMLInputElement).labels?.[0];
  // A label can hold its field, and so a list's options.
  return label ? tidy(writtenText(label).replace(tidy(field.textContent), '')) : '';
}

function namedBy(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  return tidy(ids.map((id) => textOf(root.getElementById?.(id))).join(' '));
}

/** What stands before the value, if that reads as a caption and not as a value of its own. */
function textBefore(element: Element): string {
  const text = textOf(element);
  for (let step: Element | undefined = element; step; step = parentOf(step)) {
    if (step.matches(CELL) || (step !== element && textOf(step) !== text && !isField(element)))
      break;
    const [node, before] = [step.previousSibling, step.previousElementSibling];
    const words = (node?.nodeType === Node.TEXT_NODE && tidy(node.nodeValue)) || textOf(before);
    if (!words) continue;
    const isPair = (step.parentElement?.childElementCount ?? 0) <= 2;
    const isMarked = words.endsWith(':') || before?.matches('label, h1, h2, h3, h4, h5, h6');
    return isMarked || (isPair && !/\d/.test(words)) ? words : '';
  }
  return '';
}

/** The caption that belongs to a value, or nothing. */
export function labelOf(element: Element): string {
  const cell = element.closest(CELL);
  const captions = [
    fieldCaption(element),
    namedBy(element),
    termOf(element.closest('dd')),
    cell ? cellCaption(cell) : '',
    element.getAttribute('aria-label') ?? '',
    textBefore(element),
  ];
  const own = textOf(element);
  return captions.find((it) => isCaption(it) && !it.includes(own))?.replace(/\s*:$/, '') ?? '';
}
