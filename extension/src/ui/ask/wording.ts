// Words for what a template asks. They come from its selectors and values, never from its labels.
import { hasFilter, isCount, labelFor, visible } from '../../shared/labels.ts';
import type { Claim } from '../../shared/protocol.ts';
import type { Template, Wanted } from '../../worker/tools.ts';
import { factsOf } from '../common/Facts.tsx';

const TOTALS: Record<string, string> = {
  count: 'The number of entries in a list',
  sum: 'The sum of the amounts in a list',
  min: 'The smallest amount in a list',
  max: 'The largest amount in a list',
};

/** An author's own words: in quotes, on one line, and too short to push anything out of sight. */
export function quote(words: string, limit = 200): string {
  const line = visible(words).replace(/\s+/g, ' ').replace(/[“”]/g, '"').trim();
  return `“${line.length > limit ? `${line.slice(0, limit)}…` : line}”`;
}

/** What an item tells, or demands, that its name and its fact leave out. */
function notesOn({ list, selector, value, row, written }: Wanted): string[] {
  const [, all, total = ''] = /^(all:)?(count|sum|min|max)\(/.exec(selector) ?? [];
  const isRelative =
    written.type === 'date' && typeof written.value === 'string' && written.value !== value;
  const notes = [
    isCount(selector) && 'A count of the page’s elements. The verifier learns the exact number.',
    !isCount(selector) &&
      total &&
      `${TOTALS[total]}${all ? ', over several requests' : ''}${hasFilter(selector) ? ', where the condition below holds' : ''}. The entries stay hidden.`,
    !total && hasFilter(selector) && 'It also tells that an entry meets the condition below.',
    selector.startsWith('optional(') &&
      written.type !== 'absent' &&
      'If you have none, the proof tells that.',
    row &&
      (list === 'claims' ? 'Of one row in a list.' : 'Of one row in a list, which you choose.'),
    list === 'reveal' && value !== null && `It has to be ${visible(JSON.stringify(value))}.`,
    isRelative && `That is ${written.value} today.`,
    written.format && `The site’s value is read as ${visible(written.format)}.`,
  ];
  return notes.filter((note): note is string => Boolean(note));
}

/** An item as the consent window words it, with its parameters and dates filled in. */
export function wordsFor(item: Wanted) {
  const { list, selector, value, written } = item;
  const [fact] = factsOf([
    {
      fields: list === 'reveal' ? [{ selector, type: written.type }] : [],
      claims: list === 'claims' ? [{ ...written, selector, value } as Claim] : [],
      commitments: list === 'commit' ? [{ selector }] : [],
    },
  ]);
  return { ...fact, notes: notesOn(item) };
}

/**
 * The template's labels by selector, each after Jurat's own name and marked as its author's. A selector whose items have
 * different labels gets none, since one item's label would stand over another's fact.
 */
export function labelsOf({ requests }: Template, author: string): Record<string, string> {
  const agreed = new Map<string, string | undefined>();
  for (const { selector, written } of requests.flatMap(({ items }) => items)) {
    const differs = agreed.has(selector) && agreed.get(selector) !== written.label;
    agreed.set(selector, differs ? undefined : written.label);
  }
  const labels = [...agreed].flatMap(([selector, label]) =>
    label ? [[selector, `${labelFor(selector)}, which ${author} calls ${quote(label)}`]] : [],
  );
  return Object.fromEntries(labels);
}
