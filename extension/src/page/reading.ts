// What a person means when they point at part of a page.
import type { Lineage } from '../shared/messages.ts';

const MAX_VALUE_CHARACTERS = 2000;
const MAX_LABEL_CHARACTERS = 48;
/** Types of input that do not show a value of the user's. */
const NOT_FIELDS = /^(button|checkbox|file|image|radio|reset|submit)$/;

export function textOf(element: Element | null | undefined): string {
  if (element instanceof HTMLInputElement) return element.type === 'password' ? '' : element.value;
  const tidy = (text?: string | null) => (text ?? '').replace(/\s+/g, ' ').trim();
  const written = tidy(element?.textContent);
  // biome-ignore lint/performance/useDomNodeTextContent: the user means what they can see
  const seen = element instanceof HTMLElement ? tidy(element.innerText) : written;
  // A style may have changed the case of what the site sent.
  return seen.toLowerCase() === written.toLowerCase() ? written : seen;
}

const isAmount = (text: string) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(text) && text.length < 24;

/** The element that holds the whole value: sites often wrap the cents or the sign on their own. */
export function valueElement(target: Element): Element | undefined {
  let element = target;
  // A field's value is no part of the text around it.
  const isInline = () =>
    element.localName !== 'input' && getComputedStyle(element).display.startsWith('inline');
  while (element.parentElement && isInline()) {
    const outer = textOf(element.parentElement);
    if (!isAmount(outer) || /\d\s+\D*\d/.test(outer)) break;
    element = element.parentElement;
  }
  const { length } = textOf(element);
  return length > 0 && length <= MAX_VALUE_CHARACTERS ? element : undefined;
}

/** The place of the innermost element that holds all of this one's text. */
export function lineageOf(element: Element): Lineage {
  const text = textOf(element);
  const inner = [...element.children].find((child) => textOf(child) === text);
  if (inner) return lineageOf(inner);
  const lineage: Lineage = [];
  for (let step: Element | null = element; step; step = step.parentElement) {
    const { localName, parentNode } = step;
    const alike = [...(parentNode?.children ?? [])].filter((it) => it.localName === localName);
    lineage.push([localName, alike.indexOf(step) + 1]);
  }
  return lineage;
}

const isCaption = (text: string) => /\p{L}/u.test(text) && text.length <= MAX_LABEL_CHARACTERS;

/** "Balance (Savings)" for a cell of a table whose columns have headings. */
function cellCaption(element: Element): string {
  const cell = element.closest('td');
  const headings = [...(cell?.closest('table')?.rows[0]?.cells ?? [])];
  const row = [...(cell?.closest('tr')?.cells ?? [])];
  const hasHeadings = headings.every(({ localName }) => localName === 'th');
  if (!cell || !hasHeadings || headings.length !== row.length) return '';
  const [column, name] = [textOf(headings[cell.cellIndex]), textOf(row[0])];
  const withRow = `${column} (${name})`;
  return cell.cellIndex > 0 && column && isCaption(name) && isCaption(withRow) ? withRow : column;
}

/** The caption that belongs to a value or stands before it, or nothing. */
export function labelOf(element: Element): string {
  const before = [element, element.parentElement].map((node) => node?.previousElementSibling);
  const captions = [
    element.getAttribute('aria-label') ?? '',
    element instanceof HTMLInputElement ? textOf(element.labels?.[0]) : '',
    cellCaption(element),
    ...before.map(textOf),
  ];
  return captions.find(isCaption)?.replace(/\s*:$/, '') ?? '';
}

/** Every visible field, and every visible element with text of its own, in reading order. */
export function readableElements(): Element[] {
  const found = new Set<Element>();
  const kinds = NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT;
  const walker = document.createTreeWalker(document.body, kinds);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const isField = node instanceof HTMLInputElement && !NOT_FIELDS.test(node.type);
    if (!isField && !node.nodeValue?.trim()) continue;
    const holder = isField ? node : node.parentElement;
    const element = holder?.checkVisibility() && valueElement(holder);
    if (element) found.add(element);
  }
  return [...found];
}
