import { type ReactNode, useEffect, useState } from 'react';
import { browser } from 'wxt/browser';
import type { Draft, Terms } from '../../capture/draft.ts';
import { draftFrom } from '../../capture/from-template.ts';
import { focusTab } from '../../capture/tab.ts';
import { type Problem, ProblemError, toProblem } from '../../shared/problem.ts';
import { siteOf } from '../../shared/urls.ts';
import { allow } from '../../storage/sites.ts';
import type { Template } from '../../worker/tools.ts';
import { Facts } from '../common/Facts.tsx';
import { useAction } from '../common/hooks.ts';
import { Busy, Button, Notice, ProblemNotice, Screen } from '../common/Screen.tsx';
import { JobScreen } from '../job/JobScreen.tsx';
import { useJob, usePreparation } from '../job/use-job.ts';
import { Review } from '../review/Review.tsx';
import { Addresses } from './Addresses.tsx';

const POLL_MS = 1000;
/** How sites answer someone who is not logged in. The last two are a login page in the data's place. */
const LOGGED_OUT = ['not_seen', 'redirected', 'unauthorized', 'forbidden', 'no_match', 'not_json'];

interface GatherProps {
  template: Template;
  home: string;
  quit: string;
  onReady(draft: Draft): void;
}

/** Waits until the user is logged in and the site has shown the data. */
function Gather({ template, home, quit, onReady }: GatherProps) {
  const [problem, setProblem] = useState<Problem>();
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let current = true;
    async function look(mayFetch: boolean) {
      try {
        const draft = await draftFrom(template, home, mayFetch);
        if (!current) return;
        current = false;
        onReady(draft);
        await browser.windows.update(browser.windows.WINDOW_ID_CURRENT, { focused: true });
      } catch (error) {
        if (current && mayFetch) setProblem(toProblem(error));
      }
    }
    // The site is asked again only when one of its pages has loaded.
    const onUpdated = (_: number, change: { status?: string }, { url }: { url?: string }) => {
      if (change.status === 'complete' && url && siteOf(url) === siteOf(home)) void look(true);
    };
    if (attempt > 0) setProblem(undefined);
    void look(true);
    const timer = setInterval(() => look(false), POLL_MS);
    browser.tabs.onUpdated.addListener(onUpdated);
    return () => {
      current = false;
      clearInterval(timer);
      browser.tabs.onUpdated.removeListener(onUpdated);
    };
  }, [template, home, onReady, attempt]);

  async function openSite() {
    const [window] = await browser.windows.getAll({ windowTypes: ['normal'] });
    const { id } = await browser.tabs.create({ url: home, windowId: window?.id });
    if (id !== undefined) await focusTab(id);
  }

  const site = new URL(home).hostname;
  const needsVisit = LOGGED_OUT.includes(problem?.code ?? '');
  return (
    <Screen
      title={needsVisit ? `Log in to ${site}` : `Checking ${site}`}
      aside={site}
      actions={
        <>
          <Button onClick={() => window.close()}>{quit}</Button>
          {problem && <Button onClick={() => setAttempt(attempt + 1)}>Check again</Button>}
          {problem && (
            <Button kind="primary" onClick={openSite}>
              Open {site}
            </Button>
          )}
        </>
      }
    >
      {needsVisit && (
        <ol className="card instructions">
          <li>Open {site}, and log in as you always do.</li>
          <li>Go to the page that shows this information.</li>
          <li>This window comes back by itself. Nothing is shared until you have checked it.</li>
        </ol>
      )}
      {needsVisit && <Busy>Waiting for you to log in…</Busy>}
      {!needsVisit && (problem ? <ProblemNotice problem={problem} /> : <Busy>Looking…</Busy>)}
    </Screen>
  );
}

interface Props {
  id: string;
  title: string;
  template: Template;
  /** Where the user logs in. */
  home: string;
  terms: Terms;
  labels?: Record<string, string>;
  recipient?: string;
  /** Whether the verifier is the user's own, and so may hear of the proof before it is approved. */
  prepares: boolean;
  children?: ReactNode;
}

/** Makes the proof that a template describes: for a site that asks, or once more for the user. */
export function TemplateFlow({ id, template, home, terms, labels, recipient, ...props }: Props) {
  const [agreed, setAgreed] = useState(false);
  const [draft, setDraft] = useState<Draft>();
  const job = useJob(id);
  const action = useAction();
  usePreparation(id, props.prepares && !job.state ? draft : undefined, terms);
  const quit = recipient ? 'Decline' : 'Cancel';

  if (job.state) {
    const retry = () => {
      job.reset();
      setDraft(undefined);
    };
    return <JobScreen state={job.state} recipient={recipient} onRetry={retry} />;
  }
  if (draft) {
    const back = { label: quit, run: () => window.close() };
    const labelled = { ...draft, labels: labels ?? {} };
    return <Review id={id} draft={labelled} terms={terms} back={back} recipient={recipient} />;
  }
  if (agreed) return <Gather template={template} home={home} quit={quit} onReady={setDraft} />;

  const proceed = () =>
    action.run(async () => {
      if (await allow('prove', home)) return setAgreed(true);
      const message = `Jurat needs access to ${siteOf(home)} to read this. Choose Continue, then Allow.`;
      throw new ProblemError('access_denied', 'user', message);
    });
  return (
    <Screen
      title={props.title}
      lead={
        <>
          About your account at <b>{template.site}</b>:
        </>
      }
      actions={
        <>
          <Button onClick={() => window.close()}>{quit}</Button>
          <Button kind="primary" onClick={proceed}>
            Continue
          </Button>
        </>
      }
    >
      <ProblemNotice problem={action.problem} />
      <Facts exchanges={template.requests} labels={labels} exact />
      {props.children}
      <Addresses template={template} home={home} />
      <Notice tone="info">
        Next you will see the exact values. Nothing is shared until you agree to them.
      </Notice>
    </Screen>
  );
}
