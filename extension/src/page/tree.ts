// The document with its shadow trees. A content script may enter the closed ones too.
import { browser } from 'wxt/browser';

/** An element's shadow root, open or closed. */
export function shadowOf(element: Element): ShadowRoot | undefined {
  if (element.shadowRoot) return element.shadowRoot;
  if (!(element instanceof HTMLElement)) return undefined;
  // Firefox has a property for it, and Chrome a function.
  const own = (element as { openOrClosedShadowRoot?: ShadowRoot | null }).openOrClosedShadowRoot;
  if (own !== undefined) return own ?? undefined;
  return browser?.dom?.openOrClosedShadowRoot(element) ?? undefined;
}

/** Every element under `root`. Those in a shadow tree follow their host. */
export function allElements(root: ParentNode = document): Element[] {
  return [...root.querySelectorAll('*')].flatMap((element) => {
    const shadow = shadowOf(element);
    return shadow ? [element, ...allElements(shadow)] : element;
  });
}

/** The innermost element at a point of the viewport. */
export function elementAt(x: number, y: number): Element | undefined {
  let element = document.elementFromPoint(x, y) ?? undefined;
  while (element) {
    const shadow = shadowOf(element);
    const inner = shadow?.elementFromPoint(x, y);
    // Text that is slotted in gives an element of the outer tree.
    if (!inner || inner.getRootNode() !== shadow) break;
    if (inner instanceof HTMLSlotElement && inner.assignedNodes().length > 0) break;
    element = inner;
  }
  return element;
}
