import { nameOf } from '../../capture/source.ts';
import { type Answer, idOf } from '../../find/place.ts';
import { labelFor, visible } from '../../shared/labels.ts';

const MAX_CHARACTERS = 120;

/** What a click could mean, each with enough of its surroundings to tell it from the others. */
export function Answers({ answers, onTake }: { answers: Answer[]; onTake(answer: Answer): void }) {
  return (
    <ul className="answers">
      {answers.map((answer) => {
        const { places, beside } = answer;
        const names = places.map(({ selector }) => labelFor(selector)).join(' + ');
        const values = places.map(({ value }) => value.slice(0, MAX_CHARACTERS)).join(' + ');
        const source = places[0] && nameOf(places[0].source);
        return (
          <li key={places.map(idOf).join() + beside}>
            <button type="button" title={places[0]?.selector} onClick={() => onTake(answer)}>
              <span className="name">{visible(names)}</span>{' '}
              <bdi className="value">{visible(values)}</bdi>{' '}
              {beside.length > 0 && <small>Beside {visible(beside.join(' · '))}</small>}{' '}
              <small>From: {source}</small>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
