import { useEffect, useRef, useState } from 'react';
import { browser } from 'wxt/browser';
import { type Draft, type Terms, taskOf } from '../../capture/draft.ts';
import { isActive, isCancelled, JOB_CHANNEL, type JobState } from '../../shared/jobs.ts';
import { send } from '../../shared/messages.ts';
import { jobs, viewers } from '../../storage/session.ts';
import { useAttend, useStored } from '../common/hooks.ts';

/** The jobs that are running, or whose end the user has not seen. */
export function useStoredJobs(): JobState[] {
  const { value = [] } = useStored('session', jobs.all);
  return value;
}

/**
 * While `isOnScreen`, the user's moving on clears the job's ending from the badge. A page that closes
 * cannot be relied on to send anything, so the background is told beforehand which tab this is.
 */
function useDismissal(id: string, isOnScreen: boolean) {
  useEffect(() => {
    if (!isOnScreen) return;
    const tabId = browser.tabs.getCurrent().then((tab) => tab?.id ?? -1);
    const noted = tabId.then((tab) => viewers.set(tab, id));
    const dismiss = () => void send({ type: 'dismiss', id });
    addEventListener('pagehide', dismiss);
    return () => {
      removeEventListener('pagehide', dismiss);
      dismiss();
      void noted.then(async () => viewers.remove(await tabId));
    };
  }, [id, isOnScreen]);
}

/** A job's state, from its approval on. A cancelled job has none. */
export function useJob(id: string) {
  const [known, setState] = useState<JobState>();
  const state = known?.id === id ? known : undefined;
  useAttend(`job:${id}`);

  useEffect(() => {
    void jobs.get(id).then((stored) => {
      setState((newer) => (newer?.id === id ? newer : stored));
      if (stored && isActive(stored)) void send({ type: 'announce', id });
    });
    const channel = new BroadcastChannel(JOB_CHANNEL);
    channel.onmessage = ({ data: next }: MessageEvent<JobState>) => {
      if (next.id === id) setState(isCancelled(next) ? undefined : next);
    };
    return () => channel.close();
  }, [id]);

  useDismissal(id, state !== undefined && state.status !== 'running');

  function reset() {
    setState(undefined);
    void send({ type: 'retry', id });
  }
  return { state, reset };
}

/** Starts the preparation while the user is still deciding. The verifier learns only the site and a size. */
export function usePreparation(id: string, draft: Draft | undefined, terms: Terms | undefined) {
  const prepared = useRef('');
  useEffect(() => {
    const [first] = draft?.items ?? [];
    if (!draft || !terms || !first) return;
    const key = JSON.stringify([id, new URL(first.source.url).origin, terms]);
    if (prepared.current === key) return;
    prepared.current = key;
    const items = draft.items.map((item) => ({
      ...item,
      selection: { reveal: [], claims: [], commit: [], hide: [] },
    }));
    // A failure here comes again, and is shown, when the user starts the proof.
    taskOf(id, { ...draft, items }, terms)
      .then((task) => send({ type: 'prepare', task }))
      .catch(() => {});
  }, [id, draft, terms]);
}
