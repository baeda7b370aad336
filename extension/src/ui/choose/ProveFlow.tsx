import { useCallback, useMemo, useState } from 'react';
import { type Choice, choiceOf, idOf, itemsOf } from '../../capture/choices.ts';
import { type Draft, termsOf } from '../../capture/draft.ts';
import type { Place } from '../../capture/find.ts';
import type { Picked } from '../../shared/messages.ts';
import { Pending } from '../common/Screen.tsx';
import { useSettings } from '../common/use-settings.ts';
import { JobScreen } from '../job/JobScreen.tsx';
import { useJob, usePreparation } from '../job/use-job.ts';
import { Review } from '../review/Review.tsx';
import { Choose } from './Choose.tsx';
import { usePage } from './use-page.ts';

/** From a click on a page to a finished proof. */
export function ProveFlow({ tabId }: { tabId: number }) {
  const [id, setId] = useState(() => crypto.randomUUID());
  const [choices, setChoices] = useState<Choice[]>([]);
  const [reviewing, setReviewing] = useState(false);
  const job = useJob(id);
  const settings = useSettings();
  const terms = useMemo(() => settings.value && termsOf(settings.value), [settings.value]);

  const onFound = useCallback((places: Place[], { label }: Picked) => {
    const [best] = places;
    if (!best) return;
    setReviewing(false);
    setChoices((old) => [
      ...old.filter(({ place }) => idOf(place) !== idOf(best)),
      choiceOf(best, places, label),
    ]);
  }, []);
  const search = usePage(tabId, onFound);

  // A new pick while an earlier proof is on screen starts the next one.
  const [seenPick, setSeenPick] = useState(search.picked);
  if (seenPick !== search.picked) {
    setSeenPick(search.picked);
    if (job.state) {
      setId(crypto.randomUUID());
      setChoices([]);
      setReviewing(false);
    }
  }

  const page = search.page?.origin;
  const draft = useMemo((): Draft | undefined => {
    if (!page || choices.length === 0) return undefined;
    const labels = Object.fromEntries(choices.map(({ place, label }) => [place.selector, label]));
    return { items: itemsOf(choices, tabId), labels, page, overrides: {} };
  }, [choices, page, tabId]);
  usePreparation(id, job.state ? undefined : draft, terms);

  if (!terms) return <Pending problem={settings.problem} />;
  if (job.state) return <JobScreen state={job.state} onRetry={job.reset} />;
  if (reviewing && draft) {
    const back = { label: 'Back', run: () => setReviewing(false) };
    return <Review id={id} draft={draft} terms={terms} back={back} editable />;
  }
  const onReview = () => setReviewing(true);
  return (
    <Choose
      tabId={tabId}
      search={search}
      choices={choices}
      onChange={setChoices}
      onReview={onReview}
    />
  );
}
