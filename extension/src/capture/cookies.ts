import { browser } from 'wxt/browser';
import type { Header } from '../shared/protocol.ts';
import { siteOf } from '../shared/urls.ts';
import type { Source } from './source.ts';

/** The cookies that the browser would send now, HttpOnly and partitioned ones included. */
export async function cookiesFor(source: Source, page: string, tabId?: number): Promise<Header[]> {
  const site = siteOf(page);
  // A page can make up calls, and must not borrow the user's login to another site that way.
  const staysOnSite = [source.url, source.frame ?? page].every((url) => siteOf(url) === site);
  if (!source.withCookies || !staysOnSite) return [];
  const stores = await browser.cookies.getAllCookieStores();
  const cookies = await browser.cookies.getAll({
    url: source.url,
    storeId: stores.find(({ tabIds }) => tabIds.includes(tabId ?? -1))?.id,
    partitionKey: {},
    ...(import.meta.env.FIREFOX && { firstPartyDomain: null }),
  });
  return cookies
    .filter(({ partitionKey: key }) =>
      key?.topLevelSite ? siteOf(key.topLevelSite) === site && !key.hasCrossSiteAncestor : true,
    )
    .map(({ name, value }) => [name, value]);
}
