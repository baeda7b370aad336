import type { ReactNode } from 'react';
import { visible } from '../../shared/labels.ts';
import type { Wanted } from '../../worker/tools.ts';
import { quote, wordsFor } from './wording.ts';

/** Whose words name the items. */
export interface Naming {
  /** Who wrote the template. Without one, its labels are not shown. */
  author?: string;
  /** The user's own words for each selector. */
  labels?: Record<string, string>;
}

interface Props extends Naming {
  items: Wanted[];
  /** More to say of an item. */
  remark?(item: Wanted): ReactNode;
}

/** What a template asks. A label stands beside Jurat's own account of the item, never in its place. */
export function Asked({ items, author, labels = {}, remark }: Props) {
  const lines = items.map((item, key) => ({ ...wordsFor(item), item, key }));
  return (
    <ul className="facts card asked">
      {lines.map(({ item, key, kind, label, text, tag, notes }) => (
        <li key={key}>
          <div>
            <span className="name">
              {Object.hasOwn(labels, item.selector) ? visible(labels[item.selector] ?? '') : label}
            </span>
            <bdi className="value">{text}</bdi>
          </div>
          <span className={`tag ${kind}`}>{tag}</span>
          {author && item.written.label && (
            <p className="whole label">
              {author} calls it <bdi>{quote(item.written.label)}</bdi>
            </p>
          )}
          {notes.length > 0 && <small className="whole">{notes.join(' ')}</small>}
          <small className="address">
            Found at <code>{visible(item.selector)}</code>
          </small>
          {remark && <p className="whole remark">{remark(item)}</p>}
        </li>
      ))}
    </ul>
  );
}
