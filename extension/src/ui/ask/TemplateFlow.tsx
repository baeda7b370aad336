import { type ReactNode, useMemo, useState } from 'react';
import type { Draft, Terms } from '../../capture/draft.ts';
import { isSafe } from '../../capture/source.ts';
import type { Ring } from '../../hiding/ring.ts';
import type { Template } from '../../worker/tools.ts';
import { FetchRing } from '../hiding/FetchRing.tsx';
import { JobScreen } from '../job/JobScreen.tsx';
import { useJob, usePreparation } from '../job/use-job.ts';
import { Review } from '../review/Review.tsx';
import { Gather } from './Gather.tsx';

/** What the user said Continue to. Later changes of the settings do not touch it. */
export interface Agreement {
  template: Template;
  /** Where the user logs in. */
  home: string;
  terms: Terms;
  hidesSite?: boolean;
  /** Whether the verifier may hear of the proof before it is approved. */
  prepares: boolean;
}

interface Props {
  id: string;
  labels?: Record<string, string>;
  recipient?: string;
  consent(onAgree: (agreement: Agreement) => void): ReactNode;
}

/** A site echoes Origin in a header, whose length would tell which it is. A read needs none. */
const discreet = ({ items }: Draft): Draft['overrides'] =>
  items.every(({ source }) => isSafe(source)) ? { 'header:origin': false } : {};

/** Makes the proof that a template describes: for a site that asks, or once more for the user. */
export function TemplateFlow({ id, labels, recipient, consent }: Props) {
  const [agreed, setAgreed] = useState<Agreement>();
  const [ring, setRing] = useState<Ring>();
  const [draft, setDraft] = useState<Draft>();
  const terms = useMemo(() => agreed && { ...agreed.terms, ring }, [agreed, ring]);
  const job = useJob(id);
  usePreparation(id, agreed?.prepares && !job.state ? draft : undefined, terms);
  const quit = recipient ? 'Decline' : 'Cancel';

  if (job.state) {
    const retry = () => {
      job.reset();
      setDraft(undefined);
      // A site may have changed its certificate.
      setRing(undefined);
    };
    return <JobScreen state={job.state} recipient={recipient} onRetry={retry} />;
  }
  if (!agreed || !terms) return consent(setAgreed);
  if (agreed.hidesSite && !ring) {
    return <FetchRing {...agreed} onBack={() => setAgreed(undefined)} onReady={setRing} />;
  }
  if (!draft) return <Gather {...agreed} quit={quit} onReady={setDraft} />;
  const back = { label: quit, run: () => window.close() };
  const labelled = { ...draft, labels: labels ?? {}, overrides: ring ? discreet(draft) : {} };
  return <Review id={id} draft={labelled} terms={terms} back={back} recipient={recipient} />;
}
