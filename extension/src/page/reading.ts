// What a person means when they point at part of a page.

const MAX_VALUE_CHARACTERS = 2000;
const MAX_LABEL_CHARACTERS = 48;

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
  while (element.parentElement && getComputedStyle(element).display.startsWith('inline')) {
    const outer = textOf(element.parentElement);
    if (!isAmount(outer) || /\d\s+\D*\d/.test(outer)) break;
    element = element.parentElement;
  }
  const { length } = textOf(element);
  return length > 0 && length <= MAX_VALUE_CHARACTERS ? element : undefined;
}

/** The caption that stands before a value, or nothing. */
export function labelOf(element: Element): string {
  const before = [element, element.parentElement].map((node) => node?.previousElementSibling);
  const captions = [element.getAttribute('aria-label') ?? '', ...before.map(textOf)];
  const caption = captions.find(
    (text) => /\p{L}/u.test(text) && text.length <= MAX_LABEL_CHARACTERS,
  );
  return caption?.replace(/\s*:$/, '') ?? '';
}

/** Every visible element with text of its own, in reading order. */
export function readableElements(): Element[] {
  const found = new Set<Element>();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    const element =
      nodeValue?.trim() && parentElement?.checkVisibility() && valueElement(parentElement);
    if (element) found.add(element);
  }
  return [...found];
}
