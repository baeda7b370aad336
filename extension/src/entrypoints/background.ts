import { browser } from 'wxt/browser';
import { defineBackground } from 'wxt/utils/define-background';
import { askWindowClosed, jobEnded, openAsk, rejectAsk, withdrawAsks } from '../background/asks.ts';
import { updateBadge } from '../background/badge.ts';
import { linkEngine } from '../background/engine-link.ts';
import { fulfilIntents, pickerHandlers, registerScripts } from '../background/scripts.ts';
import { noteUpdate, updateIfIdle } from '../background/updates.ts';
import { showWindow, windowClosed } from '../background/windows.ts';
import { isActive, type JobState } from '../shared/jobs.ts';
import { listen } from '../shared/messages.ts';
import { isAttended } from '../shared/presence.ts';
import { intents, jobs, picks } from '../storage/session.ts';
import { guardSettings } from '../storage/settings.ts';
import { patternFor } from '../storage/sites.ts';

/** Each handler reads and then writes the session's state, so they take turns. */
const inTurn =
  <A extends unknown[]>(handler: (...args: A) => Promise<unknown>) =>
  (...args: A) =>
    navigator.locks.request('background', () => handler(...args));

const report = inTurn(async (state: JobState) => {
  const cancelled = state.status === 'failed' && state.problem.code === 'cancelled';
  await (cancelled ? jobs.remove(state.id) : jobs.set(state.id, state));
  if (!isActive(state)) await jobEnded(state);
  if (state.status === 'changed' && !(await isAttended(`job:${state.id}`))) {
    await showWindow(`job/${state.id}`);
  }
});

export default defineBackground({
  type: 'module',
  main() {
    void guardSettings();
    const engine = linkEngine(report);
    const withdraw = inTurn(async (tabId: number | undefined, ticket?: string) => {
      for (const id of await withdrawAsks(tabId, ticket)) await engine({ type: 'cancel', id });
    });
    const permissionsChanged = inTurn((patterns: string[] = []) =>
      fulfilIntents(patterns).then(registerScripts),
    );

    listen({
      trusted: {
        prepare: engine,
        prove: engine,
        announce: engine,
        confirm: engine,
        cancel: engine,
        report: ({ state }) => report(state),
        reject: inTurn(({ id, problem }) => rejectAsk(id, problem)),
        intend: ({ intent }) =>
          intents
            .set(intent.tabId, intent)
            .then(() => permissionsChanged([patternFor(intent.purpose, intent.url)])),
      },
      pages: {
        ...pickerHandlers,
        picked: inTurn(async ({ picked }, { tab }) => {
          if (tab?.id === undefined) return;
          // A window that is already open hears this message itself.
          if (!(await isAttended(`tab:${tab.id}`))) await picks.set(tab.id, picked);
          await showWindow(`prove/${tab.id}`);
        }),
        ask: inTurn(({ ticket, request }, sender) => openAsk(ticket, request, sender)),
        withdraw: ({ ticket }, { tab }) => withdraw(tab?.id, ticket),
      },
    });

    browser.permissions.onAdded.addListener(({ origins }) => permissionsChanged(origins));
    browser.permissions.onRemoved.addListener(() => permissionsChanged());
    browser.storage.session.onChanged.addListener(inTurn(() => updateBadge().then(updateIfIdle)));
    browser.runtime.onUpdateAvailable.addListener(noteUpdate);
    browser.tabs.onRemoved.addListener((tabId) => withdraw(tabId));
    browser.windows.onRemoved.addListener(
      inTurn(async (windowId: number) => {
        const [kind, id] = (await windowClosed(windowId))?.split('/') ?? [];
        if (kind === 'ask' && id) await askWindowClosed(id);
      }),
    );
    browser.runtime.onInstalled.addListener(async ({ reason }) => {
      await permissionsChanged();
      if (reason !== 'install') return;
      await browser.tabs.create({ url: browser.runtime.getURL('/options.html#welcome') });
    });
  },
});
