// Keeps the list of jobs that the badge and the popup show.
import { isActive, isCancelled, type JobState } from '../shared/jobs.ts';
import { isAttended } from '../shared/presence.ts';
import { jobs, viewers } from '../storage/session.ts';
import { askWindowClosed, jobEnded, waitsOnClosedWindow } from './asks.ts';
import { showWindow, windowClosed } from './windows.ts';

/** Takes in a job's new status. */
export async function recordJob(state: JobState): Promise<void> {
  const delivery = isActive(state) ? undefined : await jobEnded(state);
  await (isCancelled(state) ? jobs.remove(state.id) : jobs.set(state.id, { ...state, delivery }));
  if (state.status === 'changed' && !(await isAttended(`job:${state.id}`))) {
    await showWindow(`job/${state.id}`);
  }
}

/** Clears an ending that the user has seen. */
export async function dismissJob(id: string): Promise<void> {
  const job = await jobs.get(id);
  if (job && !isActive(job)) await jobs.remove(id);
}

/**
 * A closing page gets no time to say so, and its tab's end stands in for it. Returns the job to
 * cancel, if the user has closed a question on which an asker waits.
 */
export async function tabClosed(tabId: number): Promise<string | undefined> {
  const id = await viewers.get(tabId);
  if (!id) return undefined;
  await viewers.remove(tabId);
  await dismissJob(id);
  return (await waitsOnClosedWindow(id)) ? id : undefined;
}

/** The same for one of Jurat's own windows, whose page may not even have loaded. */
export async function ownWindowClosed(windowId: number): Promise<string | undefined> {
  const [kind, id] = (await windowClosed(windowId))?.split('/') ?? [];
  if (!id || (kind !== 'ask' && kind !== 'job')) return undefined;
  if (kind === 'ask') await askWindowClosed(id);
  return (await waitsOnClosedWindow(id)) ? id : undefined;
}
