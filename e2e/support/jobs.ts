// Drives the extension's engine with the messages that its windows send. Each function takes a page
// of the extension, from Playwright or from puppeteer.
import type { JobState, Task } from '../../extension/src/shared/jobs.ts';

interface ExtensionPage {
  evaluate(script: string): Promise<unknown>;
}

// As text, since a script runner may add calls to helpers of its own to a function's source.
const PREPARE = `async (task) => {
  // The engine drops a preparation that no window is waiting on.
  await new Promise((held) => navigator.locks.request('job:' + task.id, () => new Promise(() => held())));
  await chrome.runtime.sendMessage({ type: 'prepare', task });
}`;

const PROVE = `async (task) => {
  const channel = new BroadcastChannel('jurat-jobs');
  const ended = new Promise((resolve) => {
    channel.onmessage = ({ data }) => data.id === task.id && data.status !== 'running' && resolve(data);
  });
  const start = performance.now();
  await chrome.runtime.sendMessage({ type: 'prove', task });
  const state = await ended;
  channel.close();
  return { ...state, milliseconds: performance.now() - start };
}`;

/** Starts a task's preparation, as happens while the user is choosing. It does not wait for its end. */
export async function prepareJob(page: ExtensionPage, task: Task): Promise<void> {
  await page.evaluate(`(${PREPARE})(${JSON.stringify(task)})`);
}

/** Approves a task, prepared or not, and returns its last state and the time that it took. */
export async function runJob(page: ExtensionPage, task: Task) {
  const state = await page.evaluate(`(${PROVE})(${JSON.stringify(task)})`);
  return state as JobState & { milliseconds: number };
}
