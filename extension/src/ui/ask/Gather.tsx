import { useEffect, useState } from 'react';
import { browser } from 'wxt/browser';
import type { Draft } from '../../capture/draft.ts';
import { draftFrom } from '../../capture/from-template.ts';
import { focusTab } from '../../capture/tab.ts';
import { type Problem, toProblem } from '../../shared/problem.ts';
import { siteOf } from '../../shared/urls.ts';
import type { Template } from '../../worker/tools.ts';
import { Busy, Button, ProblemNotice, Screen } from '../common/Screen.tsx';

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
export function Gather({ template, home, quit, onReady }: GatherProps) {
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
