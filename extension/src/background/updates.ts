// Firefox would install an update in the middle of a proof. Chrome would wait for a restart, since
// the offscreen document never closes.
import { browser } from 'wxt/browser';
import { isAttended } from '../shared/presence.ts';
import { jobs, updates, windows } from '../storage/session.ts';

export const noteUpdate = ({ version }: { version: string }) => updates.set('waiting', version);

/** Installs an update that is waiting, unless the user would lose something on screen or under way. */
export async function updateIfIdle(): Promise<void> {
  if (!(await updates.get('waiting'))) return;
  const inUse = [...(await jobs.all()), ...(await windows.all())];
  if (inUse.length === 0 && !(await isAttended())) browser.runtime.reload();
}
