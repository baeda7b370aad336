import { useCallback, useMemo, useState } from 'react';
import { without } from '../../capture/choices.ts';
import { draftOf, spelledOut } from '../../capture/chosen-draft.ts';
import { termsOf } from '../../capture/draft.ts';
import type { Finding } from '../../find/place.ts';
import type { Picked } from '../../shared/messages.ts';
import { Pending } from '../common/Screen.tsx';
import { useSettings } from '../common/use-settings.ts';
import { JobScreen } from '../job/JobScreen.tsx';
import { useJob, usePreparation } from '../job/use-job.ts';
import { ShownParts } from '../review/RequestOptions.tsx';
import { Review } from '../review/Review.tsx';
import { Choose } from './Choose.tsx';
import { asksForKey, ReviewedRows } from './RowKey.tsx';
import { useChosen } from './use-chosen.ts';
import { usePage } from './use-page.ts';

/** From a click on a page to a finished proof. */
export function ProveFlow({ tabId }: { tabId: number }) {
  const [id, setId] = useState(() => crypto.randomUUID());
  const [reviewing, setReviewing] = useState(false);
  const choosing = useChosen();
  const { chosen, setChosen, add } = choosing;
  const job = useJob(id);
  const settings = useSettings();
  const terms = useMemo(() => settings.value && termsOf(settings.value), [settings.value]);

  const onAnswer = useCallback(
    ({ answers }: Finding, at: number, picked: Picked) =>
      add(answers[at]?.places ?? [], answers, picked),
    [add],
  );
  const search = usePage(tabId, onAnswer);

  // A new pick while an earlier proof is on screen starts the next one. One that failed is not lost.
  const [seenPick, setSeenPick] = useState(search.picked);
  if (seenPick !== search.picked) {
    setSeenPick(search.picked);
    setReviewing(false);
    if (job.state) setId(crypto.randomUUID());
    if (job.state && job.state.status !== 'failed') setChosen(without(chosen, () => true));
  }

  const page = search.page?.origin;
  const draft = useMemo(
    () => (page && chosen.choices.length > 0 ? draftOf(chosen, page, tabId) : undefined),
    [chosen, page, tabId],
  );
  usePreparation(id, job.state ? undefined : draft, terms);

  if (!terms) return <Pending problem={settings.problem} />;
  if (job.state) return <JobScreen state={job.state} onRetry={job.reset} />;
  if (reviewing && draft) {
    const back = { label: 'Back', run: () => setReviewing(false) };
    const sources = draft.items.map(({ source }) => source);
    const editor = {
      rows: <ReviewedRows chosen={chosen} onChange={setChosen} />,
      spelledOut: spelledOut(chosen, draft),
      isUnfinished: asksForKey(chosen),
      shownParts: (
        <ShownParts
          sources={sources}
          address={chosen.address}
          onChange={(address) => setChosen({ ...chosen, address })}
        />
      ),
      onOverrides: (overrides: Record<string, boolean>) => setChosen({ ...chosen, overrides }),
    };
    return <Review id={id} draft={draft} terms={terms} back={back} editor={editor} />;
  }
  return (
    <Choose tabId={tabId} search={search} choosing={choosing} onReview={() => setReviewing(true)} />
  );
}
