import { useCallback, useEffect, useRef, useState } from 'react';
import { browser } from 'wxt/browser';
import { type Source, sourcesOf } from '../../capture/source.ts';
import { readCalls, readDocument, tabUrl } from '../../capture/tab.ts';
import type { Finding } from '../../find/place.ts';
import type { PageMessage, Picked, Sender } from '../../shared/messages.ts';
import { type Problem, toProblem } from '../../shared/problem.ts';
import { picks } from '../../storage/session.ts';
import { tools } from '../../worker/client.ts';
import { useAttend } from '../common/hooks.ts';

const RELOAD_WAIT_MS = 12_000;
const POLL_MS = 600;
/** For how many polls a reloaded page must make no new call, before a doubtful finding counts. */
const QUIET_POLLS = 3;

export interface PageView {
  origin: string;
  sources: Source[];
  /** Those that a click can come from. Else a page could draw a decoy of what another site's frame loaded. */
  ownSources: Source[];
  /** Whether Jurat saw the page load, and so all of its calls. */
  watched: boolean;
  /** Why the document itself is not among the sources. */
  problem?: Problem;
}

async function readPage(tabId: number, frame?: string, known?: Source): Promise<PageView> {
  const url = await tabUrl(tabId);
  const calls = await readCalls(tabId, frame);
  const ownCalls = calls?.filter((call) => call.frame === new URL(frame ?? url).origin);
  const page = {
    origin: new URL(url).origin,
    sources: sourcesOf(calls ?? []),
    ownSources: sourcesOf(ownCalls ?? []),
    watched: !!calls,
  };
  try {
    const document =
      known?.url === (frame ?? url.replace(/#.*/s, '')) ? known : await readDocument(tabId, frame);
    const after = (calls: Source[]) => [
      document,
      ...calls.filter(({ key }) => key !== document.key),
    ];
    return { ...page, sources: after(page.sources), ownSources: after(page.ownSources) };
  } catch (error) {
    return { ...page, problem: toProblem(error) };
  }
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function findIn({ ownSources }: PageView, picked: Picked): Promise<Finding | undefined> {
  return picked.text ? (await tools()).find(ownSources, picked, navigator.languages) : undefined;
}

/** Reloads the page, and waits for its calls. The first that fits could have a rival in the next. */
async function findAfterReload(tabId: number, picked: Picked) {
  const deadline = Date.now() + RELOAD_WAIT_MS;
  await browser.tabs.reload(tabId);
  let page: PageView | undefined;
  let finding: Finding | undefined;
  let quiet = 0;
  for (;;) {
    await pause(POLL_MS);
    const known: Source[] = page?.sources ?? [];
    const document = known.find(({ isDocument }) => isDocument);
    page = await readPage(tabId, picked.frame, document);
    const isNew = page.sources.some(({ key }) => !known.some((it) => it.key === key));
    if (isNew) finding = await findIn(page, picked);
    quiet = isNew ? 0 : quiet + 1;
    const isFound = finding
      ? finding.isSure || (finding.answers.length > 0 && quiet >= QUIET_POLLS)
      : page.sources.length > 1;
    if ((isFound && quiet > 0) || page.problem || Date.now() > deadline) return { page, finding };
  }
}

interface State {
  searching: boolean;
  page?: PageView;
  picked?: Picked;
  /** Present until one of its answers is taken. */
  finding?: Finding;
  problem?: Problem;
}

export type Search = ReturnType<typeof usePage>;

/** Follows the user's picks in a tab, and finds each in what the site sent. */
export function usePage(
  tabId: number,
  onAnswer: (finding: Finding, at: number, picked: Picked) => Promise<void>,
) {
  const [state, setState] = useState<State>({ searching: true });
  const latest = useRef(0);
  useAttend(`tab:${tabId}`);

  /** Runs one step, unless a newer one has begun by its end. */
  const run = useCallback(
    async (picked: Picked, step: (isLatest: () => boolean) => Promise<Partial<State>>) => {
      const turn = ++latest.current;
      setState(({ page }) => ({ page, picked, searching: true }));
      const outcome = await step(() => turn === latest.current).catch((error) => ({
        problem: toProblem(error),
      }));
      if (turn === latest.current)
        setState(({ page }) => ({ page, picked, searching: false, ...outcome }));
    },
    [],
  );

  const search = useCallback(
    (picked: Picked, reload = false) =>
      run(picked, async (isLatest) => {
        const reloaded = reload ? await findAfterReload(tabId, picked) : undefined;
        const page = reloaded?.page ?? (await readPage(tabId, picked.frame));
        const finding = reloaded ? reloaded.finding : await findIn(page, picked);
        if (!finding?.isSure || !isLatest()) return { page, finding };
        await onAnswer(finding, 0, picked);
        return { page };
      }),
    [tabId, onAnswer, run],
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

  const { picked, finding } = state;
  return {
    ...state,
    again: (reload: boolean) => picked && void search(picked, reload),
    /** Takes the answer with this index, or else none of them. */
    answer(at: number | undefined): void {
      if (!picked || !finding) return;
      if (at !== undefined)
        return void run(picked, () => onAnswer(finding, at, picked).then(() => ({})));
      const isUnprovable = finding.refusal.reason === 'unprovable';
      const refusal = isUnprovable ? finding.refusal : ({ reason: 'none-taken' } as const);
      setState({ ...state, finding: { ...finding, answers: [], refusal } });
    },
  };
}
