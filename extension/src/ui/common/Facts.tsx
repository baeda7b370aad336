import { claimWords, hasFilter, isCount, labelFor, visible } from '../../shared/labels.ts';
import type { Exchange } from '../../shared/protocol.ts';

export interface Said {
  fields: { selector: string; type?: string; value?: string }[];
  claims: Exchange['claims'];
  commitments: { selector: string }[];
}

const TAGS = { shown: 'Shown', proven: 'Value hidden', sealed: 'Sealed' };

/** Says how much of a value is disclosed. The verifier sees a count even where the recipient does not. */
export const tagOf = (kind: keyof typeof TAGS, selector: string): string =>
  kind !== 'shown' && isCount(selector) ? 'Count seen' : TAGS[kind];

export function factsOf(exchanges: Said[], labels: Record<string, string> = {}) {
  const fact = (kind: keyof typeof TAGS, selector: string, text: string) => ({
    kind,
    selector,
    label: visible((Object.hasOwn(labels, selector) && labels[selector]) || labelFor(selector)),
    text: visible(text),
    tag: tagOf(kind, selector),
  });
  return exchanges
    .flatMap(({ fields, claims, commitments }) => [
      ...fields.map(({ selector, type, value = 'Its exact value' }) =>
        fact('shown', selector, type === 'absent' ? 'Not in the answer' : value),
      ),
      ...claims.map((claim) => fact('proven', claim.selector, claimWords(claim))),
      ...commitments.map(({ selector }) => fact('sealed', selector, 'Hidden until you share it')),
    ])
    .map((entry, key) => ({ ...entry, key }));
}

/** What a proof says, value by value. */
export function Facts({
  exchanges,
  labels,
  exact,
}: {
  exchanges: Said[];
  labels?: Record<string, string>;
  /** Spells out every selector. For a template's, which can say more than their labels do. */
  exact?: boolean;
}) {
  return (
    <ul className="facts card">
      {factsOf(exchanges, labels).map(({ key, kind, selector, label, text, tag }) => (
        <li key={key}>
          <span className="name" title={selector}>
            {label}
          </span>
          <bdi className="value">{text || '(empty)'}</bdi>
          <span className={`tag ${kind}`}>{tag}</span>
          {(exact || hasFilter(selector) || isCount(selector)) && (
            <small className="address">
              Found at <code>{visible(selector)}</code>
            </small>
          )}
        </li>
      ))}
    </ul>
  );
}
