import { useState } from 'react';
import { startPicker } from '../../capture/tab.ts';
import { idOf } from '../../find/place.ts';
import { visible } from '../../shared/labels.ts';
import { useAction } from '../common/hooks.ts';
import { Button, Notice, ProblemNotice, Screen } from '../common/Screen.tsx';
import { ChoiceCard } from './ChoiceCard.tsx';
import { DataBrowser } from './DataBrowser.tsx';
import { SearchStatus } from './SearchStatus.tsx';
import type { Choosing } from './use-chosen.ts';
import type { Search } from './use-page.ts';

interface Props {
  tabId: number;
  search: Search;
  choosing: Choosing;
  onReview(): void;
}

export function Choose({ tabId, search, choosing, onReview }: Props) {
  const { page, picked } = search;
  const { choices } = choosing.chosen;
  const [isBrowsing, setBrowsing] = useState(false);
  const action = useAction();
  const origins = new Set(choices.map(({ place }) => new URL(place.source.url).host));
  const listFirst = picked?.text === '';
  const isRawData =
    page?.sources[0]?.isDocument &&
    page.sources[0].headers.some(([, type]) => type.includes('json'));

  const data = page && <DataBrowser sources={page.sources} choosing={choosing} />;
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
      {choosing.moved.length > 0 && (
        <Notice tone="warning">
          The list has changed since you picked {visible(choosing.moved.join(' and '))}. Pick that
          again.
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
          <ChoiceCard key={idOf(choice.place)} choice={choice} choosing={choosing} />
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
        <details onToggle={({ currentTarget }) => setBrowsing(currentTarget.open)}>
          <summary>Choose from the page’s data</summary>
          {isBrowsing && data}
        </details>
      )}
    </Screen>
  );
}
