// Reads from a tab. Functions passed to `executeScript` run there, and can use nothing from here.
import * as v from 'valibot';
import { type Browser, browser } from 'wxt/browser';
import { Call } from '../page/calls.ts';
import { MAX_RESPONSE_BYTES, type Recorded } from '../page/recording.ts';
import { ProblemError } from '../shared/problem.ts';
import type { Header } from '../shared/protocol.ts';
import { isContainer, storeOf } from './cookies.ts';
import { expectContent, type Source, toSource } from './source.ts';

const RecordedCall = v.pipe(v.string(), v.parseJson(), Call);

/** The longest wait for a script that has nothing to wait for. */
const SCRIPT_MS = 10_000;
const DOWNLOAD_MS = 30_000;

/**
 * Runs a function in a tab, and gives no results if that fails. The browser never answers for a tab
 * that is frozen or shows a dialog, and by default it also waits for frames that have yet to load.
 */
async function inTab<Args extends unknown[], Result>(
  injection: { target: Browser.scripting.InjectionTarget; func(...args: Args): Result; args: Args },
  patience = SCRIPT_MS,
) {
  const running = browser.scripting.executeScript({ ...injection, injectImmediately: true });
  const late = new Promise<[]>((resolve) => setTimeout(resolve, patience, []));
  return Promise.race([running.catch(() => []), late]);
}

/** The calls of all the tab's frames, or `undefined` if it loaded before Jurat was allowed there. */
export async function readCalls(tabId: number): Promise<Call[] | undefined> {
  const frames = await inTab({
    target: { tabId, allFrames: true },
    func: () => ({ frame: window.origin, calls: (globalThis as Recorded).juratCalls }),
    args: [],
  });
  if (!frames.some(({ result }) => result?.calls)) return undefined;
  const store = await storeOf(tabId);
  return frames.flatMap(({ result }) => {
    // A sandboxed frame has no origin, and so no login.
    if (!result?.calls || !result.frame.startsWith('https://')) return [];
    return result.calls
      .map((text) => v.safeParse(RecordedCall, text))
      .flatMap((parsed) =>
        parsed.success ? [{ ...parsed.output, frame: result.frame, store }] : [],
      );
  });
}

async function download(url: string, headers: Header[], limit: number, patience: number) {
  try {
    const signal = AbortSignal.timeout(patience);
    const options = { credentials: 'include', redirect: 'manual', cache: 'no-store' } as const;
    const response = await fetch(url, { ...options, headers, signal });
    const responseHeaders: Header[] = [];
    response.headers.forEach((value, name) => void responseHeaders.push([name, value]));
    const blob = await response.blob();
    const reader = new FileReader();
    reader.readAsDataURL(blob.slice(0, limit + 1));
    await new Promise((resolve) => reader.addEventListener('loadend', resolve));
    return { status: response.status, responseHeaders, dataUrl: String(reader.result) };
  } catch {
    return undefined;
  }
}

/**
 * GETs a URL with the user's cookies: from a tab of its origin if there is one. The login is that of
 * `loginTabId`, which may be on another host of the site.
 */
export async function fetchSource(
  url: string,
  headers: Header[],
  tabId?: number,
  loginTabId = tabId,
): Promise<Source> {
  const args: Parameters<typeof download> = [url, headers, MAX_RESPONSE_BYTES, DOWNLOAD_MS];
  const store = await storeOf(loginTabId);
  const [frame] =
    tabId === undefined
      ? []
      : await inTab({ target: { tabId }, func: download, args }, DOWNLOAD_MS + SCRIPT_MS);
  const site = new URL(url).hostname;
  // The extension's own request would carry the login of no container, which may be another account.
  if (!frame?.result && isContainer(store)) {
    const message = `Jurat cannot read this page of ${site} in a container tab. Open it in a tab without a container, and try again.`;
    throw new ProblemError('container_unreadable', 'user', message);
  }
  // A page's own policy may forbid the request.
  const answer = frame?.result ?? (await download(...args));
  if (!answer) {
    const message = `${site} did not answer. Check your connection, and try again.`;
    throw new ProblemError('site_unreachable', 'network', message);
  }
  const { dataUrl, ...head } = answer;
  const binary = atob(dataUrl.split(',')[1] ?? '');
  if (binary.length > MAX_RESPONSE_BYTES) {
    const message = `This page of ${site} is over 16 MB. Choose a smaller one that shows the value.`;
    throw new ProblemError('response_too_large', 'site', message);
  }
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const call = { method: 'GET', url, headers, withCookies: true, sentAt: Date.now(), ...head };
  return expectContent(toSource({ ...call, store }, bytes, true));
}

/** The tab's address, if it still shows a page that can be proven. */
export async function tabUrl(tabId: number): Promise<string> {
  const { url } = (await browser.tabs.get(tabId).catch(() => undefined)) ?? {};
  if (url?.startsWith('https://')) return url;
  const message = 'The page was closed or has moved on. Open it again, and start from the toolbar.';
  throw new ProblemError('page_gone', 'user', message);
}

/** The document as the site sends it, which the page's scripts may since have changed. */
export async function readDocument(tabId: number): Promise<Source> {
  const url = await tabUrl(tabId);
  const func = () => document.contentType;
  const [frame] = await inTab({ target: { tabId }, func, args: [] });
  // Firefox's JSON viewer admits no scripts.
  return fetchSource(url, [['Accept', frame?.result ?? 'application/json']], tabId);
}

export async function focusTab(tabId: number): Promise<void> {
  const tab = await browser.tabs.update(tabId, { active: true });
  if (tab) await browser.windows.update(tab.windowId, { focused: true });
}

export async function startPicker(tabId: number): Promise<void> {
  await tabUrl(tabId);
  await browser.scripting.executeScript({ target: { tabId }, files: ['/picker.js'] });
  await focusTab(tabId);
}
