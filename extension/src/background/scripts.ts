import { type Browser, browser } from 'wxt/browser';
import { setPicking } from '../capture/tab.ts';
import type { Intent, Sender } from '../shared/messages.ts';
import { intents } from '../storage/session.ts';
import { addAsker, allowedSites, hasAccess, patternFor } from '../storage/sites.ts';
import { showWindow } from './windows.ts';

/** Makes the content scripts run on the allowed sites, and nowhere else. */
export async function registerScripts(): Promise<void> {
  const sites = await allowedSites();
  const patterns = (wanted: Intent['purpose']) =>
    sites.filter(({ purpose }) => purpose === wanted).map(({ pattern }) => pattern);
  const recorder = {
    matches: patterns('prove'),
    allFrames: true,
    // A page may make its calls from a frame that has no address of its own.
    matchOriginAsFallback: true,
    runAt: 'document_start',
  } as const;
  const scripts: Browser.scripting.RegisteredContentScript[] = [
    { id: 'recorder', js: ['recorder.js'], ...recorder },
    { id: 'recorder-hooks', js: ['recorder-hooks.js'], world: 'MAIN', ...recorder },
    {
      id: 'bridge',
      js: ['bridge.js'],
      matches: patterns('ask'),
      runAt: 'document_start',
    },
  ];
  await browser.scripting.unregisterContentScripts();
  const wanted = scripts.filter(({ matches }) => matches?.length);
  if (wanted.length > 0) await browser.scripting.registerContentScripts(wanted);
}

async function start({ purpose, tabId }: Intent): Promise<void> {
  if (purpose === 'ask') {
    await browser.scripting.executeScript({ target: { tabId }, files: ['/bridge.js'] });
    return;
  }
  // Firefox's JSON viewer admits no scripts, but its data can be listed.
  await setPicking(tabId, true).catch(() => showWindow(`prove/${tabId}`));
}

/** What a frame's picker asks of the background. */
export const pickerHandlers = {
  picking: ({ on }: { on: boolean }, { tab }: Sender) =>
    tab?.id === undefined ? undefined : setPicking(tab.id, on),
  'closed-frame': ({ url }: { url: string }, { tab }: Sender) =>
    showWindow(`frame/${encodeURIComponent(`${tab?.id} ${url}`)}`),
};

/**
 * Carries out what the user asked for in the popup, which the browser's prompt may have closed.
 * `patterns` were just asked for, or just granted.
 */
export async function fulfilIntents(patterns: string[]): Promise<void> {
  for (const intent of await intents.all()) {
    const pattern = patternFor(intent.purpose, intent.url);
    // A denial leaves the intent behind, and a later grant for proving must not let the site ask.
    if (intent.purpose === 'ask' && !patterns.includes(pattern)) continue;
    if (!(await hasAccess(pattern))) continue;
    await intents.remove(intent.tabId);
    if (intent.purpose === 'ask') await addAsker(intent.url);
    await registerScripts();
    const tab = await browser.tabs.get(intent.tabId).catch(() => undefined);
    // Not awaited: a page that is still loading must not hold up the background.
    if (tab?.url === intent.url) void start(intent).catch(() => {});
  }
}
