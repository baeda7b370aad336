import { browser } from 'wxt/browser';
import { windows } from '../storage/session.ts';

const SIZE = { width: 520, height: 820 };

/** Opens a route of the app in a window beside the page, or brings its window to the front. */
export async function showWindow(route: string): Promise<void> {
  const known = await windows.get(route);
  if (known) {
    await browser.windows.update(known.windowId, { focused: true });
    return;
  }
  const url = browser.runtime.getURL(`/app.html#${route}`);
  const { left = 0, top = 0, width = 0 } = await browser.windows.getLastFocused();
  const place = { left: left + Math.max(0, width - SIZE.width - 16), top: top + 64 };
  const created = await browser.windows
    .create({ url, type: 'popup', ...SIZE, ...place })
    // Chrome refuses bounds that are mostly off a small screen.
    .catch(() => browser.windows.create({ url, type: 'popup' }));
  if (created?.id !== undefined) await windows.set(route, { route, windowId: created.id });
}

export async function closeWindow(route: string): Promise<void> {
  const known = await windows.get(route);
  if (known) await browser.windows.remove(known.windowId).catch(() => {});
}

/** Forgets a closed window, and returns the route that it showed. */
export async function windowClosed(windowId: number): Promise<string | undefined> {
  const known = (await windows.all()).find((entry) => entry.windowId === windowId);
  if (known) await windows.remove(known.route);
  return known?.route;
}
