// State that outlives the service worker but not the browser. It is kept in memory only.
import { browser } from 'wxt/browser';
import type { JobState } from '../shared/jobs.ts';
import type { Intent, PageRequest, Picked } from '../shared/messages.ts';

/** A page's open request for a proof. Its id is also the id of the job that answers it. */
export interface Ask {
  id: string;
  /** As the browser reported it, not as the page did. */
  origin: string;
  tabId: number;
  ticket: string;
  request: PageRequest;
  /** `failed` is for a technical fault alone. After any other, the user is deciding again. */
  stage: 'deciding' | 'proving' | 'failed';
  /** The page left, or withdrew the request, after the user had approved it. */
  isPageGone?: boolean;
}

function table<T>(name: string) {
  const key = (id: string | number) => `${name}:${id}`;
  return {
    get: async (id: string | number) =>
      (await browser.storage.session.get(key(id)))[key(id)] as T | undefined,
    set: (id: string | number, value: T) => browser.storage.session.set({ [key(id)]: value }),
    remove: (id: string | number) => browser.storage.session.remove(key(id)),
    async all(): Promise<T[]> {
      const entries = Object.entries(await browser.storage.session.get(null));
      return entries.filter(([id]) => id.startsWith(key(''))).map(([, value]) => value as T);
    },
  };
}

export const asks = table<Ask>('ask');
export const intents = table<Intent>('intent');
/** Jobs that are running, or whose end the user has not seen. */
export const jobs = table<JobState>('job');
/** By tab: the pick that its window opens with. */
export const picks = table<Picked>('pick');
/** The version that the browser is ready to install. */
export const updates = table<string>('update');
/** By tab: the job whose ending or question it shows. */
export const viewers = table<string>('viewer');
/** By route: the window that was opened for it. */
export const windows = table<{ route: string; windowId: number }>('window');
