import { useCallback, useEffect, useRef, useState } from 'react';
import { browser } from 'wxt/browser';
import { findPlaces, type Place } from '../../capture/find.ts';
import { type Source, sourcesOf } from '../../capture/source.ts';
import { readCalls, readDocument, tabUrl } from '../../capture/tab.ts';
import type { PageMessage, Picked, Sender } from '../../shared/messages.ts';
import { type Problem, toProblem } from '../../shared/problem.ts';
import { picks } from '../../storage/session.ts';
import { tools } from '../../worker/client.ts';
import { useAttend } from '../common/hooks.ts';

const RELOAD_WAIT_MS = 12_000;

export interface PageView {
  origin: string;
  sources: Source[];
  /** Whether Jurat saw the page load, and so all of its calls. */
  watched: boolean;
  /** Why the document itself is not among the sources. */
  problem?: Problem;
}

async function readPage(tabId: number, frame?: string, known?: Source): Promise<PageView> {
  const url = await tabUrl(tabId);
  const calls = await readCalls(tabId, frame);
  const page = { origin: new URL(url).origin, sources: sourcesOf(calls ?? []), watched: !!calls };
  try {
    const document =
      known?.url === (frame ?? url.replace(/#.*/s, '')) ? known : await readDocument(tabId, frame);
    const others = page.sources.filter(({ key }) => key !== document.key);
    return { ...page, sources: [document, ...others] };
  } catch (error) {
    return { ...page, problem: toProblem(error) };
  }
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Follows the user's picks in a tab, and finds each in what the site sent. */
export function usePage(tabId: number, onFound: (places: Place[], picked: Picked) => void) {
  const [state, setState] = useState<{
    searching: boolean;
    page?: PageView;
    picked?: Picked;
    missing?: boolean;
    /** Why a missing value cannot be proven, although the page holds it. */
    refusal?: Problem;
    problem?: Problem;
  }>({ searching: true });
  const latest = useRef(0);
  useAttend(`tab:${tabId}`);

  const search = useCallback(
    async (picked: Picked, reload = false) => {
      const turn = ++latest.current;
      setState(({ page }) => ({ page, picked, searching: true }));
      try {
        const api = await tools();
        const deadline = Date.now() + (reload ? RELOAD_WAIT_MS : 0);
        if (reload) await browser.tabs.reload(tabId);
        let page: PageView | undefined;
        let places: Place[];
        let refusal: unknown;
        do {
          if (reload) await pause(600);
          page = await readPage(
            tabId,
            picked.frame,
            page?.sources.find(({ isDocument }) => isDocument),
          );
          ({ places, refusal } = picked.text
            ? await findPlaces(page.sources, picked, (...args) => api.findText(...args))
            : { places: [], refusal: undefined });
          if (!picked.text && page.sources.length > 1) break;
        } while (places.length === 0 && Date.now() < deadline && !page.problem);
        if (turn !== latest.current) return;
        if (places.length > 0) onFound(places, picked);
        const missing = !!picked.text && places.length === 0;
        setState({
          page,
          picked,
          searching: false,
          missing,
          refusal: refusal ? toProblem(refusal) : undefined,
        });
      } catch (error) {
        setState(({ page }) => ({ page, picked, searching: false, problem: toProblem(error) }));
      }
    },
    [tabId, onFound],
  );

  useEffect(() => {
    const onMessage = (message: PageMessage, { tab }: Sender) => {
      if (message.type === 'picked' && tab?.id === tabId) void search(message.picked);
    };
    browser.runtime.onMessage.addListener(onMessage);
    void picks.get(tabId).then(async (first) => {
      await picks.remove(tabId);
      await search(first ?? { text: '', label: '' });
    });
    return () => browser.runtime.onMessage.removeListener(onMessage);
  }, [tabId, search]);

  return {
    ...state,
    again: (reload: boolean) => state.picked && void search(state.picked, reload),
  };
}
