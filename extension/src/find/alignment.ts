// Finds the clicked element among those that the site sent. Scripts add wrappers, classes and rows, and
// the page is fetched anew, so the two trees agree only roughly.
import type { Step } from '../shared/messages.ts';
import { ancestry, type SentElement } from './outline.ts';

/** How many elements a script may have put between the clicked one and its anchor. */
const MAX_ADDED = 3;

export interface Alignment {
  /** Each sent element from the value outwards, with the step that it became in the browser. */
  pairs: { sent: SentElement; step: Step }[];
  /** How many steps were not sent. */
  added: number;
  /** How many ids and classes agree. */
  marks: number;
  /** Whether each stands at its position, up to the nearest id or else to the root. */
  isInPosition: boolean;
  /** Whether the way ends at an id or at the root that both have. A fragment's does not. */
  isRooted: boolean;
  /** Elements whose id is another in each answer. */
  unstable: number[];
}

const classesOf = (element: SentElement) =>
  element.attributes.get('class')?.split(/\s+/).filter(Boolean) ?? [];

function mayBe(sent: SentElement, { name, id, classes }: Step, ids: Set<string>): boolean {
  const [ownId, own] = [sent.attributes.get('id'), classesOf(sent)];
  if (sent.name !== name.toLowerCase()) return false;
  if (ownId === id || /^(html|body|tr)$/.test(sent.name)) return true;
  // An id may differ from answer to answer, but then no other element has it.
  if (id && ids.has(id)) return false;
  return (!ownId || id !== '') && (own.length === 0 || own.some((it) => classes.includes(it)));
}

/** What alignment needs to know of the answer that holds an element. */
export interface Surround {
  ids: Set<string>;
  /** It is only a part of a page. */
  isFragment: boolean;
}

/** How an element lines up with the clicked one. */
export function align(
  element: SentElement,
  lineage: Step[],
  { ids, isFragment }: Surround,
): Alignment | undefined {
  const found: Alignment = {
    pairs: [],
    added: 0,
    marks: 0,
    isInPosition: true,
    isRooted: false,
    unstable: [],
  };
  let at = 0;
  for (const sent of ancestry(element)) {
    if (isFragment && sent.name === 'body') break;
    const skipped = lineage
      .slice(at, at + MAX_ADDED - found.added + 1)
      .findIndex((step) => mayBe(sent, step, ids));
    const step = lineage[at + skipped];
    if (skipped < 0 || !step) break;
    at += skipped + 1;
    found.pairs.push({ sent, step });
    const id = sent.attributes.get('id');
    if (id && id !== step.id) found.unstable.push(sent.index);
    if (found.isRooted) continue;
    found.added += skipped;
    found.marks +=
      Number(id === step.id) + Number(classesOf(sent).some((it) => step.classes.includes(it)));
    found.isRooted = (id === step.id && !!id) || sent.name === 'body';
    if (!found.isRooted && (sent.position !== step.position || skipped > 0))
      found.isInPosition = false;
  }
  return found.pairs.length > 0 ? found : undefined;
}
