import { type Choice, choiceOf, idOf } from '../../capture/choices.ts';
import type { Place } from '../../capture/find.ts';
import { startPicker } from '../../capture/tab.ts';
import { useAction } from '../common/hooks.ts';
import { Busy, Button, Notice, ProblemNotice, Screen } from '../common/Screen.tsx';
import { ChoiceCard } from './ChoiceCard.tsx';
import { DataBrowser } from './DataBrowser.tsx';
import type { usePage } from './use-page.ts';

type Search = ReturnType<typeof usePage>;

function SearchStatus({ searching, page, picked, missing, refusal, problem, again }: Search) {
  if (searching) return <Busy>Looking in what the site sent…</Busy>;
  const failure = problem ?? (missing || page?.sources.length === 0 ? page?.problem : undefined);
  if (failure) {
    return (
      <ProblemNotice problem={failure}>
        <Button onClick={() => again(false)}>Try again</Button>
      </ProblemNotice>
    );
  }
  if (!missing) return null;
  if (refusal) {
    return (
      <Notice tone="warning">
        <p>
          <b>“{picked?.text.slice(0, 80)}” is in the page, but cannot be proven there.</b> Pick it
          somewhere else, or choose from the page’s data below.
        </p>
        <details>
          <summary>Why</summary>
          {refusal.message}
        </details>
        <Button onClick={() => again(true)}>Reload the page and look again</Button>
      </Notice>
    );
  }
  return (
    <Notice tone="warning">
      <p>
        <b>Jurat did not find “{picked?.text.slice(0, 80)}” in what the site sent.</b>{' '}
        {page?.watched
          ? 'The page may have worked it out itself. Pick just the value, or choose from the page’s data below.'
          : 'The page loaded its data before you allowed Jurat here. Reload it, and Jurat will look again.'}
      </p>
      <Button kind={page?.watched ? undefined : 'primary'} onClick={() => again(true)}>
        Reload the page and look again
      </Button>
    </Notice>
  );
}

interface Props {
  tabId: number;
  search: Search;
  choices: Choice[];
  onChange(choices: Choice[]): void;
  onReview(): void;
}

export function Choose({ tabId, search, choices, onChange, onReview }: Props) {
  const { page, picked } = search;
  const action = useAction();
  const origins = new Set(choices.map(({ place }) => new URL(place.source.url).host));
  const without = (place: Place) => choices.filter((choice) => idOf(choice.place) !== idOf(place));
  const listFirst = picked?.text === '';
  const isRawData =
    page?.sources[0]?.isDocument &&
    page.sources[0].headers.some(([, type]) => type.includes('json'));

  const data = page && (
    <DataBrowser
      sources={page.sources}
      chosen={new Set(choices.map(({ place }) => idOf(place)))}
      onToggle={(place, on) => onChange(on ? [...choices, choiceOf(place)] : without(place))}
    />
  );
  return (
    <Screen
      title="Choose what to prove"
      lead={
        listFirst
          ? 'Tick the values. Everything else stays hidden.'
          : 'Everything you do not choose stays hidden.'
      }
      aside={page && new URL(page.origin).hostname}
      actions={
        <>
          <Button onClick={() => window.close()}>Cancel</Button>
          <button type="submit" form="choices" className="primary" disabled={origins.size !== 1}>
            Review
          </button>
        </>
      }
    >
      <SearchStatus {...search} />
      {listFirst && page && !page.watched && !isRawData && (
        <Notice tone="info">
          <p>The page may have loaded more data before you allowed Jurat here.</p>
          <Button onClick={() => search.again(true)}>Reload the page and look again</Button>
        </Notice>
      )}
      {listFirst && data}
      <form
        id="choices"
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onReview();
        }}
      >
        {choices.map((choice) => (
          <ChoiceCard
            key={idOf(choice.places[0] ?? choice.place)}
            choice={choice}
            onChange={(changed) => onChange(choices.map((old) => (old === choice ? changed : old)))}
            onRemove={() => onChange(without(choice.place))}
          />
        ))}
      </form>
      {origins.size > 1 && (
        <Notice tone="warning">
          One proof covers one server, but these values come from {[...origins].join(' and ')}.
          Remove some, and prove them separately.
        </Notice>
      )}
      <ProblemNotice problem={action.problem} />
      {!isRawData && (
        <Button onClick={() => action.run(() => startPicker(tabId))}>
          {choices.length > 0 ? 'Pick another value on the page' : 'Pick a value on the page'}
        </Button>
      )}
      {!listFirst && data && (
        <details>
          <summary>Choose from the page’s data</summary>
          {data}
        </details>
      )}
    </Screen>
  );
}
