// A window says what it is showing by holding a Web Lock, which the browser frees however it ends.

export type Subject = `job:${string}` | `tab:${number}`;

/** Marks the subject as on screen until the signal fires or this window closes. */
export function attend(subject: Subject, signal: AbortSignal): void {
  const ended = new Promise((resolve) => signal.addEventListener('abort', resolve));
  void navigator.locks.request(subject, { mode: 'shared' }, () => ended);
}

/** Whether a window shows the subject, or without one, any subject. */
export async function isAttended(subject?: Subject): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name = '' }) => (subject ? name === subject : /^(job|tab):/.test(name)));
}

/** Resolves once no window shows the subject. */
export async function abandoned(subject: Subject): Promise<void> {
  await navigator.locks.request(subject, () => {});
}
