// The text that an element shows, also through shadow roots and in the fields of forms.
import { shadowOf } from './tree.ts';

/** Types of input that do not show a value of the user's. */
const NOT_FIELDS = /^(button|checkbox|file|hidden|image|password|radio|reset|submit)$/;
const UNSHOWN = /^(script|style|template|noscript)$/;

export const tidy = (text?: string | null): string => (text ?? '').replace(/\s+/g, ' ').trim();

// An element of a frame is no instance of this window's classes, so these go by its name.
export const isNamed = <K extends keyof HTMLElementTagNameMap>(
  node: Node | null | undefined,
  name: K,
): node is HTMLElementTagNameMap[K] => (node as Element | null)?.localName === name;

export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;

export const isField = (node: Node): boolean =>
  isNamed(node, 'input')
    ? !NOT_FIELDS.test(node.type)
    : isNamed(node, 'select') || isNamed(node, 'textarea');

/** The parent, or the host of the shadow root whose child it is. */
export const parentOf = (node: Node): Element | undefined =>
  node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;

/** The children that a browser draws. */
function drawnChildren(element: Element): Node[] {
  const assigned = isNamed(element, 'slot') ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : [...(shadowOf(element) ?? element).childNodes];
}

/** An element with `display: contents` has no box, but its children do. */
const isDrawn = (element: Element) =>
  element.checkVisibility({ visibilityProperty: true }) ||
  getComputedStyle(element).display === 'contents';

/** The visible texts and fields in an element, in reading order, leaving out `except`. */
export function* shownNodes(root: Node, except?: Node): Generator<Node> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node === except) continue;
    if (!isElement(node)) {
      if (node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim()) yield node;
    } else if (isDrawn(node) && !UNSHOWN.test(node.localName)) {
      if (isField(node)) yield node;
      else for (const child of drawnChildren(node).reverse()) pending.push(child);
    }
  }
}

/** The text in an element's own markup, whether it is visible or not. */
export function writtenText(element: Element): string {
  if (isField(element)) return textOf(element);
  const textIn = (node: Node): string => {
    if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? '') : '';
    if (node.localName === 'br') return ' ';
    return UNSHOWN.test(node.localName) ? '' : [...node.childNodes].map(textIn).join('');
  };
  return tidy(textIn(element));
}

export function textOf(element: Element | null | undefined): string {
  if (!element) return '';
  if (isNamed(element, 'input')) return element.type === 'password' ? '' : element.value.trim();
  if (isNamed(element, 'textarea')) return tidy(element.value);
  if (isNamed(element, 'select')) return tidy(element.selectedOptions[0]?.text);
  const written = tidy(element.textContent);
  // biome-ignore lint/performance/useDomNodeTextContent: the user means what they can see
  const seen = tidy((element as HTMLElement).innerText ?? written);
  // The browser's own reading leaves out what shadow roots show.
  if (shadowOf(element) || (!seen && element.childElementCount > 0)) {
    return tidy([...shownNodes(element)].map((node) => node.nodeValue ?? '').join(' '));
  }
  // A style may have changed the case of what the site sent.
  return seen.toLowerCase() === written.toLowerCase() ? written : seen;
}
