// A page as the site sent it, which the page's scripts may since have changed.
import { tidy } from '../page/text.ts';
import type { Outlined } from './core.ts';

/** Twice the longest value that can be clicked. */
const MAX_TEXT = 4000;
const HIDES_TEXT = /^(script|style|title|textarea|iframe|noscript)$/;

export interface SentElement {
  index: number;
  name: string;
  /** Its number among the siblings of that name, from 1. */
  position: number;
  attributes: Map<string, string>;
  /** Its own texts, around its children. */
  texts: string[];
  /** All the text in it, unless that is longer than any value. */
  text?: string;
  /** How many elements it holds, itself included. They follow it in the outline. */
  size: number;
  parent?: SentElement;
  children: SentElement[];
}

export function elementsOf(outline: Outlined[]): SentElement[] {
  const all: SentElement[] = [];
  const counts = new Map<string, number>();
  for (const [index, { name, parent, attributes, texts }] of outline.entries()) {
    const position = (counts.get(`${parent} ${name}`) ?? 0) + 1;
    counts.set(`${parent} ${name}`, position);
    const own = { index, name, position, texts, size: 1, attributes: new Map(attributes) };
    const element = { ...own, parent: all[parent], children: [] };
    element.parent?.children.push(element);
    all.push(element);
  }
  const untrimmed = new Map<SentElement, string | undefined>();
  for (const element of all.toReversed()) {
    let text = element.texts[0];
    for (const [at, child] of element.children.entries()) {
      const inner = HIDES_TEXT.test(child.name) ? '' : untrimmed.get(child);
      text =
        text === undefined || inner === undefined
          ? undefined
          : text + inner + element.texts[at + 1];
      element.size += child.size;
    }
    text = text?.replace(/\s+/g, ' ');
    if (text !== undefined && text.length > MAX_TEXT) text = undefined;
    untrimmed.set(element, text);
    element.text = text?.trim();
  }
  return all;
}

/** An element, and then its ancestors below the document. */
export function ancestry(element: SentElement): SentElement[] {
  const lineage: SentElement[] = [];
  for (let step = element; step.parent; step = step.parent) lineage.push(step);
  return lineage;
}

/** Whether a browser draws its text. */
export const isDrawn = (element: SentElement): boolean =>
  ancestry(element).every(({ name }) => name === 'textarea' || !HIDES_TEXT.test(name));

/** The child with a name and a position. */
export const childAt = (
  parent: SentElement | undefined,
  { name, position }: Pick<SentElement, 'name' | 'position'>,
): SentElement | undefined =>
  parent?.children.find((it) => it.name === name && it.position === position);

/** Every text that can be made out in an element: each inner element's, and each run between two tags. */
export const textsIn = (all: SentElement[], { index, size }: SentElement): string[] =>
  all
    .slice(index, index + size)
    .flatMap((it) => [it.text ?? '', it.attributes.get('value') ?? '', ...it.texts.map(tidy)]);
