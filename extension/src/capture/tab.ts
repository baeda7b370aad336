// Reads from a tab. Functions passed to `executeScript` run there, and can use nothing from here.
import * as v from 'valibot';
import { type Browser, browser } from 'wxt/browser';
import { fromByteString } from '../page/bytes.ts';
import { Call } from '../page/calls.ts';
import { MAX_RESPONSE_BYTES, type Recorded } from '../page/recording.ts';
import type { PageMessage } from '../shared/messages.ts';
import { ProblemError } from '../shared/problem.ts';
import type { Header } from '../shared/protocol.ts';
import { parseUrl, siteOf } from '../shared/urls.ts';
import { noteAcceptedHints } from './browser-headers.ts';
import { isContainer, storeOf } from './cookies.ts';
import { expectContent, type Source, toSource } from './source.ts';

const RecordedCall = v.pipe(v.string(), v.parseJson(), Call);

/** The longest wait for a script that has nothing to wait for. */
const SCRIPT_MS = 10_000;
const FRAME_MS = 5000;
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

async function aboutFrame(withCalls: boolean) {
  const { juratCalls } = globalThis as Recorded;
  return {
    url: location.href.replace(/#.*/s, ''),
    origin: window.origin,
    isTop: window === window.parent,
    // Older Firefox does not list them.
    ancestors: [...(location.ancestorOrigins ?? [])],
    hasStorageAccess: await document.hasStorageAccess?.().catch(() => false),
    contentType: document.contentType,
    referrer: document.referrer,
    isInFrameset: window.frameElement?.localName === 'frame',
    calls: withCalls ? juratCalls : undefined,
  };
}

/** The frames of a tab that Jurat may read, the top page among them. */
async function framesOf(tabId: number, withCalls = false) {
  const target = { tabId, allFrames: true };
  const results = await inTab({ target, func: aboutFrame, args: [withCalls] });
  const frames = results.flatMap(({ frameId, result }) => (result ? { ...result, frameId } : []));
  const page = frames.find(({ isTop }) => isTop)?.url;
  const siteAt = (url?: string) => (url?.startsWith('https://') ? siteOf(url) : undefined);
  return frames.map((frame) => {
    const site = siteAt(frame.origin) ?? siteAt(frame.url);
    const isForeign = !frame.isTop && [page, ...frame.ancestors].some((it) => siteAt(it) !== site);
    const access: Call['thirdParty'] = frame.hasStorageAccess ? 'unpartitioned' : 'partitioned';
    return { ...frame, thirdParty: isForeign ? access : undefined };
  });
}

type Frame = Awaited<ReturnType<typeof framesOf>>[number];

/** The frame that shows an address, or without one the top page. */
const frameAt = (frames: Frame[], address?: string) =>
  frames.find(({ isTop, url }) => (address === undefined ? isTop : !isTop && url === address));

/**
 * The calls of all the tab's frames. It is `undefined` if the page, or the frame at `address`, loaded
 * before Jurat was allowed there.
 */
export async function readCalls(tabId: number, address?: string): Promise<Call[] | undefined> {
  const frames = await framesOf(tabId, true);
  if (!frameAt(frames, address)?.calls) return undefined;
  const store = await storeOf(tabId);
  return frames.flatMap(({ origin: frame, thirdParty, calls = [] }) => {
    // A sandboxed frame has no origin, and so no login.
    if (!calls || !frame.startsWith('https://')) return [];
    return calls
      .map((text) => v.safeParse(RecordedCall, text))
      .flatMap(({ success, output }) => (success ? { ...output, frame, thirdParty, store } : []));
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
  { frameId = 0, thirdParty }: Partial<Frame> = {},
): Promise<Source> {
  const args: Parameters<typeof download> = [url, headers, MAX_RESPONSE_BYTES, DOWNLOAD_MS];
  const store = await storeOf(loginTabId);
  const [frame] =
    tabId === undefined
      ? []
      : await inTab(
          { target: { tabId, frameIds: [frameId] }, func: download, args },
          DOWNLOAD_MS + SCRIPT_MS,
        );
  const site = new URL(url).hostname;
  // The extension's own request would carry the login of no container, which may be another account.
  if (!frame?.result && isContainer(store)) {
    const message = `Jurat cannot read this page of ${site} in a container tab. Open it in a tab without a container, and try again.`;
    throw new ProblemError('container_unreadable', 'user', message);
  }
  // Nor does it carry the login that a site has inside another's page.
  if (!frame?.result && thirdParty) {
    const message = `Jurat cannot read the page of ${site} again inside its frame. Open the frame in a tab of its own, and prove it there.`;
    throw new ProblemError('frame_unreadable', 'user', message);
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
  const bytes = fromByteString(binary);
  const call = { method: 'GET', url, headers, withCookies: true, sentAt: Date.now(), ...head };
  return expectContent(toSource({ ...call, store, thirdParty }, bytes, true));
}

/** The tab's address, if it still shows a page that can be proven. */
export async function tabUrl(tabId: number): Promise<string> {
  const { url } = (await browser.tabs.get(tabId).catch(() => undefined)) ?? {};
  if (url?.startsWith('https://')) return url;
  const message = 'The page was closed or has moved on. Open it again, and start from the toolbar.';
  throw new ProblemError('page_gone', 'user', message);
}

/**
 * The document as the site sends it, which the page's scripts may since have changed. With `address`,
 * it is that of the frame there.
 */
export async function readDocument(tabId: number, address?: string): Promise<Source> {
  const page = await tabUrl(tabId);
  let frame = frameAt(await framesOf(tabId), address);
  // After a reload, a frame comes later than its page.
  for (const deadline = Date.now() + FRAME_MS; address && !frame && Date.now() < deadline; ) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    frame = frameAt(await framesOf(tabId), address);
  }
  if (address !== undefined && !frame) {
    const message = 'The frame that showed the value has moved on. Pick the value again.';
    throw new ProblemError('frame_gone', 'user', message);
  }
  // Firefox's JSON viewer admits no scripts.
  const headers: Header[] = [['Accept', frame?.contentType ?? 'application/json']];
  const source = await fetchSource(address ?? page, headers, tabId, tabId, frame);
  noteAcceptedHints(source);
  const holder = frame?.isInFrameset ? 'frame' : 'iframe';
  const from = parseUrl(frame?.referrer || (address && page))?.origin;
  const navigation = { into: address ? holder : 'document', from } as const;
  return { ...source, navigation, frame: new URL(source.url).origin };
}

export async function focusTab(tabId: number): Promise<void> {
  const tab = await browser.tabs.update(tabId, { active: true });
  if (tab) await browser.windows.update(tab.windowId, { focused: true });
}

/** Starts or stops the pickers of all the frames that Jurat may read. A tab's changes take turns. */
export async function setPicking(tabId: number, on: boolean): Promise<void> {
  await navigator.locks.request(`picker:${tabId}`, async () => {
    const target = { tabId, allFrames: true };
    const message: PageMessage = { type: 'picking', on };
    if (on) {
      await browser.scripting.executeScript({
        target,
        files: ['/picker.js'],
        injectImmediately: true,
      });
    }
    await browser.tabs.sendMessage(tabId, message);
  });
}

export async function startPicker(tabId: number): Promise<void> {
  await tabUrl(tabId);
  await setPicking(tabId, true);
  await focusTab(tabId);
}
