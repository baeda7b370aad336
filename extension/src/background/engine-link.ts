import { browser } from 'wxt/browser';
import { createEngine } from '../engine/engine.ts';
import type { JobState } from '../shared/jobs.ts';
import { type EngineCommand, send } from '../shared/messages.ts';

type Command = (command: EngineCommand) => Promise<void>;

/** Chrome stops its service worker at will, so the engine lives in an offscreen document. */
function offscreenEngine(): Command {
  let opening: Promise<void> | undefined;
  async function open() {
    const documents = await browser.runtime.getContexts({ contextTypes: ['OFFSCREEN_DOCUMENT'] });
    if (documents.length > 0) return;
    await browser.offscreen.createDocument({
      url: '/offscreen.html',
      reasons: ['WORKERS'],
      justification: 'Computes proofs in workers, and goes on when the window is closed.',
    });
  }
  return async (command) => {
    opening ??= open().finally(() => {
      opening = undefined;
    });
    await opening;
    await send({ type: 'engine', command });
  };
}

/** Firefox's background page can hold the engine, but is unloaded unless it keeps making calls. */
function localEngine(report: (state: JobState) => void): Command {
  const engine = createEngine(report);
  setInterval(() => engine.isBusy() && browser.runtime.getPlatformInfo(), 10_000);
  return async (command) => engine.run(command);
}

export function linkEngine(report: (state: JobState) => void): Command {
  return import.meta.env.FIREFOX ? localEngine(report) : offscreenEngine();
}
