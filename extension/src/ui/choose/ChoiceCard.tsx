import { type Choice, choiceOf, idOf, isAmbiguous } from '../../capture/choices.ts';
import { nameOf } from '../../capture/source.ts';
import { Button } from '../common/Screen.tsx';
import { Options } from './Options.tsx';
import { StatementFields } from './StatementFields.tsx';

const ACTIONS = { show: 'Show it', claim: 'Prove a fact', commit: 'Seal for later' };
const HINTS = {
  show: 'The proof shows this value.',
  claim: 'The proof says only this about the value, and keeps it hidden.',
  commit: 'The value stays hidden. Later you can show it, or prove a fact about it, from History.',
};

interface Props {
  choice: Choice;
  onChange(choice: Choice): void;
  onRemove(): void;
}

export function ChoiceCard({ choice, onChange, onRemove }: Props) {
  const { place, places, label, action, statement } = choice;
  return (
    <section className="card choice" aria-label={label}>
      <div className="row">
        <h2 className="grow">
          <span className="name">{label}</span> <bdi className="value">{place.value}</bdi>
        </h2>
        <Button kind="quiet" label={`Remove ${label}`} onClick={onRemove}>
          Remove
        </Button>
      </div>
      <Options
        legend={`What to do with ${label}`}
        options={ACTIONS}
        value={action}
        onChange={(chosen) => onChange({ ...choice, action: chosen })}
      />
      {action === 'claim' && (
        <StatementFields
          label={label}
          statement={statement}
          onChange={(changed) => onChange({ ...choice, statement: changed })}
        />
      )}
      {action !== 'show' && isAmbiguous(place) && (
        <label className="field">
          How does this site write numbers?
          <select
            required
            value={choice.point}
            onChange={({ target }) =>
              onChange({ ...choice, point: target.value as Choice['point'] })
            }
          >
            <option value="">Choose…</option>
            <option value=".">Like 1,234.56</option>
            <option value=",">Like 1.234,56</option>
          </select>
        </label>
      )}
      <small>{HINTS[action]}</small>
      {places.length > 1 && (
        <details>
          <summary>Not the right one? It appears in {places.length} places</summary>
          <select
            aria-label={`Where to take ${label} from`}
            value={places.indexOf(place)}
            onChange={({ target }) =>
              onChange(choiceOf(places[Number(target.value)] ?? place, places, label))
            }
          >
            {places.map((other, index) => (
              <option key={idOf(other)} value={index}>
                {other.value} · {other.selector} · {nameOf(other.source)}
              </option>
            ))}
          </select>
        </details>
      )}
    </section>
  );
}
