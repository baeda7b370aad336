import { expect, test, vi } from 'vitest';
import { browser } from 'wxt/browser';
import { CANCELLED } from '../shared/problem.ts';
import { jobs, windows } from '../storage/session.ts';
import { noteUpdate, updateIfIdle } from './updates.ts';

vi.mock('wxt/browser', async () => ({
  browser: (await import('wxt/testing/fake-browser')).fakeBrowser,
}));

test('an update waits for every proof and window, and is then installed', async () => {
  const reload = vi.spyOn(browser.runtime, 'reload').mockReturnValue();
  const held: { name: string }[] = [];
  vi.stubGlobal('navigator', { locks: { query: async () => ({ held }) } });
  await updateIfIdle();

  await noteUpdate({ version: '2' });
  await jobs.set('a', { id: 'a', site: '', labels: {}, status: 'failed', problem: CANCELLED });
  await updateIfIdle();
  await jobs.remove('a');
  await windows.set('ask/b', { route: 'ask/b', windowId: 1 });
  await updateIfIdle();
  await windows.remove('ask/b');
  held.push({ name: 'background' }, { name: 'job:c' });
  await updateIfIdle();
  expect(reload).not.toHaveBeenCalled();

  held.pop();
  await updateIfIdle();
  expect(reload).toHaveBeenCalledOnce();
});
