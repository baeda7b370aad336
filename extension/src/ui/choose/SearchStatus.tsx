import type { ReactNode } from 'react';
import type { Refusal } from '../../find/place.ts';
import { explain } from '../../shared/advice.ts';
import { visible } from '../../shared/labels.ts';
import { Busy, Button, Notice, ProblemNotice } from '../common/Screen.tsx';
import { Answers } from './Answers.tsx';
import type { Search } from './use-page.ts';

const UNWATCHED =
  'The page loaded its data before you allowed Jurat here. Reload it, and Jurat will look again.';

/** What happened, and what to do. */
function wordsOf(refusal: Refusal, text: string, isWatched: boolean): [string, ReactNode] {
  const missing =
    refusal.reason === 'none-taken'
      ? `Jurat found no other source of ${text}.`
      : `Jurat did not find ${text} in what the site sent.`;
  if (refusal.reason === 'unprovable') {
    const { advice, detail } = explain(refusal.problem);
    const why = (
      <>
        Pick it somewhere else, or choose from the page’s data below.
        <details>
          <summary>Why</summary>
          {detail ?? advice}
        </details>
      </>
    );
    return [`${text} is in what the site sent, but cannot be proven there.`, why];
  }
  if (!isWatched) return [missing, UNWATCHED];
  switch (refusal.reason) {
    case 'buried':
      return [
        `${text} is in what the site sent, but cannot be proven there.`,
        `It stands inside a script or a longer text, where a proof cannot single it out. (${refusal.source})`,
      ];
    case 'changed':
      return [
        missing,
        `In that place the site now sends “${visible(refusal.now)}”. If the value has changed, reload the page and pick it again.`,
      ];
    case 'typed':
      return [
        missing,
        'It was typed into the field, or a script put it there. Only what the site sends can be proven.',
      ];
    case 'none-taken':
    case 'absent':
      return [
        missing,
        'The page may have worked it out itself, or got it by a way that Jurat cannot see, such as a WebSocket. Pick just the value, or choose from the page’s data below.',
      ];
  }
}

/** Where the search for the last click stands: running, asking, or at its end without a value. */
export function SearchStatus({ searching, page, picked, finding, problem, again, answer }: Search) {
  if (searching) return <Busy>Looking in what the site sent…</Busy>;
  const isMissing = finding?.answers.length === 0;
  const failure = problem ?? (isMissing || page?.sources.length === 0 ? page?.problem : undefined);
  if (failure) {
    return (
      <ProblemNotice problem={failure}>
        <Button onClick={() => again(false)}>Try again</Button>
      </ProblemNotice>
    );
  }
  if (!finding || !page || !picked) return null;
  const text = `“${visible(picked.text.slice(0, 80))}”`;
  const reload = (
    <Button kind={page.watched ? undefined : 'primary'} onClick={() => again(true)}>
      Reload the page and look again
    </Button>
  );
  if (isMissing) {
    const [outcome, advice] = wordsOf(finding.refusal, text, page.watched);
    return (
      <Notice tone="warning">
        <div>
          <b>{outcome}</b> {advice}
        </div>
        {reload}
      </Notice>
    );
  }
  return (
    <>
      {!page.watched && (
        <Notice tone="warning">
          <p>{UNWATCHED}</p>
          {reload}
        </Notice>
      )}
      <fieldset className="card">
        <legend>
          <h2>Which one did you mean?</h2>
        </legend>
        <p className="muted">
          Jurat cannot tell for sure where {text} comes from, and does not guess.
        </p>
        <Answers answers={finding.answers} onTake={(it) => answer(finding.answers.indexOf(it))} />
        <Button onClick={() => answer(undefined)}>None of these</Button>
      </fieldset>
    </>
  );
}
