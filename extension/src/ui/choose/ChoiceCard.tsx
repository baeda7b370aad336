import { type Choice, captionOf, without, withWay } from '../../capture/choices.ts';
import { type Action, idOf, type Way } from '../../find/place.ts';
import { visible } from '../../shared/labels.ts';
import { useAction } from '../common/hooks.ts';
import { Button, Check, ProblemNotice } from '../common/Screen.tsx';
import { Answers } from './Answers.tsx';
import { Options } from './Options.tsx';
import { RowKey } from './RowKey.tsx';
import { StatementFields } from './StatementFields.tsx';
import type { Choosing } from './use-chosen.ts';

const ACTIONS = { show: 'Show it', claim: 'Prove a fact', commit: 'Seal for later' };
const HINTS = {
  show: 'The proof shows this value.',
  claim: 'The proof says only this about the value, and keeps it hidden.',
  commit: 'The value stays hidden. Later you can show it, or prove a fact about it, from History.',
};
const UNDECIDED =
  'You hid this value before, and that cannot be done in the same way here. Choose, or remove it.';

function wordsOf({ type, meaning }: Way): string {
  if (type === 'string') return 'Text';
  if (type === 'number') return `The number ${meaning}`;
  return new Date(meaning).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

/** Asks what a text such as "1.234" or "04/03/2026" means on this site. */
function WayField({ choice, onChange }: { choice: Choice; onChange(choice: Choice): void }) {
  const { ways } = choice.place;
  return (
    <label className="field">
      <span className="name">What does it mean on this site?</span>
      <select
        required
        value={choice.way ? ways.indexOf(choice.way) : ''}
        onChange={({ target }) => onChange(withWay(choice, ways[Number(target.value)]))}
      >
        {!choice.way && <option value="">Choose…</option>}
        {ways.map((way, at) => (
          <option key={wordsOf(way)} value={at}>
            {wordsOf(way)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function ChoiceCard({ choice, choosing }: { choice: Choice; choosing: Choosing }) {
  const { chosen, setChosen, add } = choosing;
  const { place, action, way, statement, answers } = choice;
  const work = useAction();
  const label = visible(place.label);
  const onChange = (changed: Choice) =>
    setChosen({
      ...chosen,
      choices: chosen.choices.map((old) => (old === choice ? changed : old)),
    });
  const caption = captionOf(choice, chosen);
  const ids = chosen.choices.map((it) => idOf(it.place));
  const others = answers.filter(({ places }) => !places.some((it) => idOf(it) === idOf(place)));
  const totals = place.totals.filter((it) => !ids.includes(idOf(it)));
  const options = Object.fromEntries(place.actions.map((it) => [it, ACTIONS[it]])) as Record<
    Action,
    string
  >;
  const isReworded = place.value.replace(/\s/g, '') !== place.shown.replace(/\s/g, '');
  return (
    <section className="card choice" aria-label={label}>
      <div className="row">
        <h2 className="grow">
          <span className="name">{label}</span> <bdi className="value">{visible(place.shown)}</bdi>
        </h2>
        <Button
          kind="quiet"
          label={`Remove ${label}`}
          onClick={() => setChosen(without(chosen, (it) => it === choice))}
        >
          Remove
        </Button>
      </div>
      <Options
        legend={`What to do with ${label}`}
        options={options}
        value={action}
        onChange={(next) => onChange({ ...choice, action: next })}
      />
      {action && action !== 'show' && place.ways.length > 1 && (
        <WayField choice={choice} onChange={onChange} />
      )}
      {action === 'claim' && (
        <StatementFields
          label={label}
          statement={statement}
          without={way?.zone ? ['!='] : []}
          onChange={(changed) => onChange({ ...choice, statement: changed })}
        />
      )}
      <small>
        {action === 'show' && isReworded ? (
          <>
            The proof shows it as the site sent it: <bdi>{visible(place.value)}</bdi>.
          </>
        ) : action ? (
          HINTS[action]
        ) : (
          UNDECIDED
        )}{' '}
        {place.remark}
        {action === 'claim' &&
          isReworded &&
          way?.type === 'number' &&
          ` Type the number in the units on screen, in which this one is ${way.meaning}.`}
        {action === 'claim' &&
          isReworded &&
          way?.type === 'string' &&
          ` It compares the text as the site sent it: “${visible(way.meaning)}”.`}
      </small>
      {place.companions
        .filter(({ isPointer }) => !isPointer)
        .map(({ selector, value }) => (
          <small key={selector}>The proof shows its sign too: {visible(value)}</small>
        ))}
      {caption && (
        <Check
          checked={choice.hasCaption}
          onChange={(hasCaption) => onChange({ ...choice, hasCaption })}
        >
          Show the site’s caption with it: “<bdi>{visible(caption.text)}</bdi>”
        </Check>
      )}
      {place.rows.map((row) => (
        <RowKey key={row.id} place={place} row={row} chosen={chosen} onChange={setChosen} />
      ))}
      {totals.length > 0 && (
        <details>
          <summary>Add a total or a count of its list</summary>
          <div className="row wrap">
            {totals.map((total) => (
              <Button key={total.selector} onClick={() => work.run(() => add([total]))}>
                {visible(total.label)}
              </Button>
            ))}
          </div>
        </details>
      )}
      {others.length > 0 && (
        <details>
          <summary>Not the right one?</summary>
          <Answers
            answers={others}
            onTake={({ places }) =>
              work.run(() => add(places, answers, { text: place.shown, label: place.label }))
            }
          />
        </details>
      )}
      <ProblemNotice problem={work.problem} />
    </section>
  );
}
