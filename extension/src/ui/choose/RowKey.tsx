import { type Chosen, keyId, keyOf, rowId, usableKeys } from '../../capture/choices.ts';
import type { Key, Place, Row } from '../../find/place.ts';
import { uniqueBy } from '../../shared/collections.ts';
import { visible } from '../../shared/labels.ts';

const BY_POSITION = 'position';

interface Props {
  chosen: Chosen;
  onChange(chosen: Chosen): void;
}

const wordsOf = ({ fields }: Key) =>
  visible(
    fields
      .filter(({ isPointer }) => !isPointer)
      .map(({ label, value }) => `${label}: ${value}`)
      .join(', '),
  );

/** Says by what the proof names a row, and lets the user name it by something else. */
export function RowKey({ place, row, chosen, onChange }: Props & { place: Place; row: Row }) {
  const key = keyOf(place, row, chosen);
  const keys = new Map(
    [...(key ? [key] : []), ...usableKeys(row, chosen)].map((it) => [keyId(it), it]),
  );
  if (keys.size === 0) return null;
  const hint = {
    named: 'The proof shows this too, so that it means the same row if the list changes.',
    position: 'If the site’s answer changes before the proof is made, Jurat asks you.',
    open: 'You have hidden what named this row, and Jurat shows nothing else unasked.',
  }[key ? 'named' : key === null ? 'position' : 'open'];
  return (
    <label className="field">
      <span className="name">
        {row === place.rows[0] ? 'Its row is named by' : 'The row around that is named by'}
      </span>
      <select
        required
        value={key ? keyId(key) : key === null ? BY_POSITION : ''}
        onChange={({ target }) =>
          onChange({
            ...chosen,
            keys: { ...chosen.keys, [rowId(place, row)]: keys.get(target.value) ?? null },
          })
        }
      >
        {key === undefined && <option value="">Choose…</option>}
        {[...keys].map(([id, it]) => (
          <option key={id} value={id}>
            {wordsOf(it)}
          </option>
        ))}
        <option value={BY_POSITION}>Only its position</option>
      </select>
      <small>{hint}</small>
    </label>
  );
}

function rowsOf(chosen: Chosen) {
  const rows = chosen.choices.flatMap(({ place }) =>
    place.rows.map((row) => ({
      id: rowId(place, row),
      place,
      row,
      key: keyOf(place, row, chosen),
    })),
  );
  return uniqueBy(rows, ({ id }) => id);
}

export const asksForKey = (chosen: Chosen): boolean =>
  rowsOf(chosen).some(({ key }) => key === undefined);

/** For the review: the keys that a proof shows only inside its selectors, and those yet to be chosen. */
export function ReviewedRows(props: Props) {
  return rowsOf(props.chosen)
    .filter(({ row }) => row.keys.some(({ filtered }) => filtered) || asksForKey(props.chosen))
    .filter(({ key, row }) => key || usableKeys(row, props.chosen).length > 0)
    .map(({ id, place, row }) => (
      <section key={id} className="card" aria-label={`The row of ${place.label}`}>
        <h2>The row of “{visible(place.label)}”</h2>
        <RowKey place={place} row={row} {...props} />
      </section>
    ));
}
