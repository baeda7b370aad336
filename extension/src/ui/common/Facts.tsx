import { claimWords, labelFor } from '../../shared/labels.ts';
import type { Exchange } from '../../shared/protocol.ts';

/** Invisible marks that could make a value read as another. */
const DECEPTIVE = /[\u202a-\u202e\u2066-\u2069]/g;
const visible = (text: string) => text.replace(DECEPTIVE, '\ufffd');

export interface Said {
  fields: { selector: string; value?: string }[];
  claims: Exchange['claims'];
  commitments: { selector: string }[];
}

const TAGS = { shown: 'Shown', proven: 'Value hidden', sealed: 'Sealed' };

export function factsOf(exchanges: Said[], labels: Record<string, string> = {}) {
  const fact = (kind: keyof typeof TAGS, selector: string, text: string) => ({
    kind,
    selector,
    label: (Object.hasOwn(labels, selector) && labels[selector]) || labelFor(selector),
    text: visible(text),
  });
  return exchanges
    .flatMap(({ fields, claims, commitments }) => [
      ...fields.map(({ selector, value }) => fact('shown', selector, value ?? 'Its exact value')),
      ...claims.map((claim) => fact('proven', claim.selector, claimWords(claim))),
      ...commitments.map(({ selector }) => fact('sealed', selector, 'Hidden until you share it')),
    ])
    .map((entry, key) => ({ ...entry, key }));
}

/** What a proof says, value by value. */
export function Facts({
  exchanges,
  labels,
}: {
  exchanges: Said[];
  labels?: Record<string, string>;
}) {
  return (
    <ul className="facts card">
      {factsOf(exchanges, labels).map(({ key, kind, selector, label, text }) => (
        <li key={key}>
          <span className="name" title={selector}>
            {label}
          </span>
          <bdi className="value">{text || '(empty)'}</bdi>
          <span className={`tag ${kind}`}>{TAGS[kind]}</span>
        </li>
      ))}
    </ul>
  );
}
