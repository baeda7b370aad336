import { browser } from 'wxt/browser';
import { defineBackground } from 'wxt/utils/define-background';
import { openAsk, rejectAsk, setStage, withdrawAsks } from '../background/asks.ts';
import { updateBadge } from '../background/badge.ts';
import { linkEngine } from '../background/engine-link.ts';
import { dismissJob, ownWindowClosed, recordJob, tabClosed } from '../background/jobs.ts';
import { fulfilIntents, pickerHandlers, registerScripts } from '../background/scripts.ts';
import { noteUpdate, updateIfIdle } from '../background/updates.ts';
import { showWindow } from '../background/windows.ts';
import { listen } from '../shared/messages.ts';
import { isAttended } from '../shared/presence.ts';
import { intents, picks } from '../storage/session.ts';
import { guardSettings } from '../storage/settings.ts';
import { patternFor } from '../storage/sites.ts';

/** Each handler reads and then writes the session's state, so they take turns. */
const inTurn =
  <A extends unknown[]>(handler: (...args: A) => Promise<unknown>) =>
  (...args: A) =>
    navigator.locks.request('background', () => handler(...args));

const report = inTurn(recordJob);

export default defineBackground({
  type: 'module',
  main() {
    void guardSettings();
    const engine = linkEngine(report);
    const cancel = async (id?: string) => id && engine({ type: 'cancel', id });
    const withdraw = inTurn(async (tabId: number | undefined, ticket?: string) => {
      for (const id of await withdrawAsks(tabId, ticket)) await cancel(id);
    });
    const permissionsChanged = inTurn((patterns: string[] = []) =>
      fulfilIntents(patterns).then(registerScripts),
    );

    listen({
      trusted: {
        prepare: engine,
        prove: inTurn((command) =>
          engine(command).then(() => setStage(command.task.id, 'proving')),
        ),
        announce: engine,
        confirm: engine,
        cancel: engine,
        report: ({ state }) => report(state),
        dismiss: inTurn(({ id }) => dismissJob(id)),
        retry: inTurn(({ id }) => setStage(id, 'deciding')),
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
    browser.tabs.onRemoved.addListener(inTurn((tabId: number) => tabClosed(tabId).then(cancel)));
    browser.windows.onRemoved.addListener(
      inTurn((windowId: number) => ownWindowClosed(windowId).then(cancel)),
    );
    browser.runtime.onInstalled.addListener(async ({ reason }) => {
      await permissionsChanged();
      if (reason !== 'install') return;
      await browser.tabs.create({ url: browser.runtime.getURL('/options.html#welcome') });
    });
  },
});
