import { isFrame } from './picker-frames.ts';
import { valueElement } from './reading.ts';
import { isField } from './text.ts';
import { allElements, shadowOf } from './tree.ts';

const hasText = (parent?: Node) =>
  [...(parent?.childNodes ?? [])].some((node) => node instanceof Text && node.data.trim());

const showsValue = (element: Element) =>
  isField(element) || hasText(element) || hasText(shadowOf(element));

/** Where the arrow keys stop: at each visible frame, field, and element with text of its own. */
export function stopsIn(scope: ParentNode, except: Element): Element[] {
  const own = except.shadowRoot;
  const stops = allElements(scope)
    .filter((element) => element.getRootNode() !== own)
    .filter((element) => isFrame(element) || showsValue(element))
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .flatMap((element) => (isFrame(element) ? element : (valueElement(element) ?? [])));
  return [...new Set(stops)];
}
