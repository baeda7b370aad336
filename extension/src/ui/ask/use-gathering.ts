import { useEffect, useState } from 'react';
import { browser } from 'wxt/browser';
import type { Draft } from '../../capture/draft.ts';
import { fitOf, type Unmet } from '../../capture/fit.ts';
import { draftFrom } from '../../capture/from-template.ts';
import { type Problem, toProblem } from '../../shared/problem.ts';
import { siteOf } from '../../shared/urls.ts';
import type { Template } from '../../worker/tools.ts';

const POLL_MS = 1000;

/** The site's answers to a template's requests. */
export interface Gathered {
  draft: Draft;
  /** The requests in which the user has yet to choose a row, by index. */
  undecided: number[];
}

export interface Gathering {
  template: Template;
  homes: string[];
  /** The site has answered, whether or not that meets the template. */
  onAnswered(draft: Draft): void;
  onReady(found: Gathered): void;
}

/** Looks for the data until it meets the template, and meanwhile says what is in the way. */
export function useGathering({ template, homes, onAnswered, onReady }: Gathering) {
  const [obstacle, setObstacle] = useState<{ problem?: Problem; unmet?: Unmet[] }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let current = true;
    let examined = '';
    // The site itself is asked only at first, and when one of its pages has loaded.
    let mayFetch = true;
    async function look(fetches: boolean) {
      const draft = await draftFrom(template, fetches).catch((error) => {
        if (fetches) throw error;
      });
      const answers = JSON.stringify(draft?.items.map(({ source }) => [source.key, source.sentAt]));
      if (!current || !draft || (!fetches && answers === examined)) return;
      examined = answers;
      onAnswered(draft);
      const { unmet, undecided } = await fitOf(template, draft);
      if (!current) return;
      if (unmet.length > 0) return setObstacle({ unmet });
      current = false;
      onReady({ draft, undecided });
      await browser.windows.update(browser.windows.WINDOW_ID_CURRENT, { focused: true });
    }
    async function keepLooking() {
      while (current) {
        const fetches = mayFetch;
        mayFetch = false;
        await look(fetches).catch((error) => current && setObstacle({ problem: toProblem(error) }));
        if (!mayFetch) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    }
    const onUpdated = (_: number, change: { status?: string }, { url }: { url?: string }) => {
      if (change.status === 'complete' && url && homes.map(siteOf).includes(siteOf(url))) {
        mayFetch = true;
      }
    };
    if (attempt > 0) setObstacle({});
    void keepLooking();
    browser.tabs.onUpdated.addListener(onUpdated);
    return () => {
      current = false;
      browser.tabs.onUpdated.removeListener(onUpdated);
    };
  }, [template, homes, onAnswered, onReady, attempt]);

  return { ...obstacle, checkAgain: () => setAttempt(attempt + 1) };
}
