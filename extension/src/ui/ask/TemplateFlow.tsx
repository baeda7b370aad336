import { type ReactNode, useMemo, useState } from 'react';
import type { Draft, Terms } from '../../capture/draft.ts';
import { withRows } from '../../capture/fit.ts';
import { isSafe } from '../../capture/source.ts';
import type { Ring } from '../../hiding/ring.ts';
import type { Template } from '../../worker/tools.ts';
import { FetchRing } from '../hiding/FetchRing.tsx';
import { JobScreen } from '../job/JobScreen.tsx';
import { useJob, usePreparation } from '../job/use-job.ts';
import { Review } from '../review/Review.tsx';
import { Gather } from './Gather.tsx';
import { RowChoice } from './RowChoice.tsx';
import type { Gathered } from './use-gathering.ts';
import { labelsOf } from './wording.ts';

/** How a template can be answered. It follows the settings, so that a corrected one counts at once. */
export interface Offer {
  template: Template;
  /** Where the user logs in. */
  homes: string[];
  terms: Terms;
  hidesSite?: boolean;
  /** Whether the verifier may hear of the proof before it is approved. */
  prepares: boolean;
}

interface Props {
  id: string;
  labels?: Record<string, string>;
  recipient?: string;
  /** Absent while the user cannot go on, which also takes their agreement back. */
  offer?: Offer;
  consent(onAgree: () => void): ReactNode;
}

/** A site echoes Origin in a header, whose length would tell which it is. A read needs none. */
const discreet = ({ items }: Draft): Draft['overrides'] =>
  items.every(({ source }) => isSafe(source)) ? { 'header:origin': false } : {};

/** Makes the proof that a template describes: for a site that asks, or once more for the user. */
export function TemplateFlow({ id, labels, recipient, offer, consent }: Props) {
  const [isAgreed, setAgreed] = useState(false);
  const [ring, setRing] = useState<Ring>();
  const [answered, setAnswered] = useState<Draft>();
  const [gathered, setGathered] = useState<Gathered>();
  /** The user's choice for each of the undecided requests so far. */
  const [rows, setRows] = useState<number[]>([]);
  const agreed = isAgreed ? offer : undefined;
  const terms = useMemo(() => agreed && { ...agreed.terms, ring }, [agreed, ring]);
  const job = useJob(id);
  // Waiting until the facts hold would tell the verifier that they do, before the user has approved.
  usePreparation(id, agreed?.prepares && !job.state ? answered : undefined, terms);
  const quit = recipient ? 'Decline' : 'Cancel';

  function gatherAgain() {
    setAnswered(undefined);
    setGathered(undefined);
    setRows([]);
  }
  function startOver() {
    gatherAgain();
    // A site may have changed its certificate.
    setRing(undefined);
  }
  if (isAgreed && !offer) setAgreed(false);
  if (answered && answered.template !== agreed?.template.json) gatherAgain();

  if (job.state) {
    const retry = () => {
      job.reset();
      startOver();
    };
    return <JobScreen state={job.state} recipient={recipient} onRetry={retry} />;
  }
  if (!agreed || !terms) {
    return consent(() => {
      startOver();
      setAgreed(true);
    });
  }
  if (agreed.hidesSite && !ring) {
    return <FetchRing {...agreed} onBack={() => setAgreed(false)} onReady={setRing} />;
  }
  const step = { template: agreed.template, author: recipient, labels, quit };
  if (!gathered)
    return <Gather {...step} homes={agreed.homes} onAnswered={setAnswered} onReady={setGathered} />;
  const index = gathered.undecided[rows.length];
  if (index !== undefined) {
    const on = { onChoose: (row: number) => setRows([...rows, row]), onCheckAgain: gatherAgain };
    return <RowChoice key={index} {...step} {...on} draft={gathered.draft} index={index} />;
  }
  const draft = {
    ...withRows(gathered.draft, gathered.undecided, rows),
    labels: labels ?? (recipient ? labelsOf(agreed.template, recipient) : {}),
    overrides: ring ? discreet(gathered.draft) : {},
  };
  const back =
    rows.length > 0
      ? { label: 'Back', run: () => setRows([]) }
      : { label: quit, run: () => window.close() };
  return <Review id={id} draft={draft} terms={terms} back={back} recipient={recipient} />;
}
