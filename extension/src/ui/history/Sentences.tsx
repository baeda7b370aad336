import { visible } from '../../shared/labels.ts';
import type { Span } from '../../shared/protocol.ts';
import type { Sentence } from '../../worker/tools.ts';
import { tagOf } from '../common/Facts.tsx';

/** Draws a run of a sentence. Only `words` are Jurat's own, so the others are set apart. */
function drawSpan(span: Span, key: number) {
  switch (span.style) {
    case 'words':
      return span.text;
    case 'code':
      return <code key={key}>{span.text}</code>;
    case 'value':
      return <bdi key={key}>{span.text}</bdi>;
    case 'quote':
      return <q key={key}>{span.text}</q>;
    case 'day':
      return new Date(span.seconds * 1000).toLocaleDateString('en-GB', { dateStyle: 'long' });
  }
}

/** The name under which the user knows a value, unless its sentence has that name anyway. */
function ownName({ selector, spans }: Sentence, labels: Record<string, string>) {
  const label = Object.hasOwn(labels, selector) ? labels[selector] : undefined;
  const isSaid = (span: Span) => 'text' in span && span.text.toLowerCase() === label?.toLowerCase();
  return spans.some(isSaid) ? undefined : label;
}

/** What a proof's reader is told, in the words of the /verify page. */
export function Sentences(props: { sentences: Sentence[]; labels: Record<string, string> }) {
  const entries = props.sentences.map((sentence, key) => ({
    ...sentence,
    key,
    name: ownName(sentence, props.labels),
  }));
  return (
    <ul className="facts sentences card">
      {entries.map(({ key, kind, selector, spans, note, name }) => (
        <li key={key}>
          <span title={selector}>{spans.map(drawSpan)}</span>
          <span className={`tag ${kind}`}>{tagOf(kind, selector)}</span>
          {note.length > 0 && <small className="address">{note.map(drawSpan)}</small>}
          {name && (
            <small className="address">
              You know it as <q>{visible(name)}</q>. That name is not in the proof.
            </small>
          )}
        </li>
      ))}
    </ul>
  );
}
