import { type Browser, browser } from 'wxt/browser';
import type { Header } from '../shared/protocol.ts';
import { siteOf } from '../shared/urls.ts';
import type { Source } from './source.ts';

export const isContainer = (store?: string) => store?.startsWith('firefox-container-') ?? false;

/** A tab's cookie store. Chrome names none, since it has one outside private windows. */
export async function storeOf(tabId?: number): Promise<string | undefined> {
  if (tabId === undefined) return undefined;
  return ((await browser.tabs.get(tabId).catch(() => ({}))) as { cookieStoreId?: string })
    .cookieStoreId;
}

/** Whether a cookie is kept apart for use under another site, or inside another site's frame. */
function isSetApart(cookie: Browser.cookies.Cookie & { firstPartyDomain?: string }, site: string) {
  const { partitionKey: key, firstPartyDomain } = cookie;
  if (firstPartyDomain && firstPartyDomain !== site) return true;
  return !!key?.topLevelSite && (siteOf(key.topLevelSite) !== site || !!key.hasCrossSiteAncestor);
}

/** The cookies that the browser would send now, HttpOnly and partitioned ones included. */
export async function cookiesFor(source: Source, page: string): Promise<Header[]> {
  const site = siteOf(page);
  // A page can make up calls, and must not borrow the user's login to another site that way.
  const staysOnSite = [source.url, source.frame ?? page].every((url) => siteOf(url) === site);
  if (!source.withCookies || !staysOnSite) return [];
  const cookies = await browser.cookies.getAll({
    url: source.url,
    storeId: source.store,
    partitionKey: {},
    ...(import.meta.env.FIREFOX && { firstPartyDomain: null }),
  });
  return cookies
    .filter((cookie) => !isSetApart(cookie, site))
    .map(({ name, value }) => [name, value]);
}
