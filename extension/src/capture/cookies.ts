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

type Cookie = Browser.cookies.Cookie & { firstPartyDomain?: string };

/** Whether the browser keeps a cookie for the place of a source, in a page of `site`. */
function belongs(cookie: Cookie, site: string, { thirdParty }: Source): boolean {
  const { partitionKey: key, firstPartyDomain, sameSite } = cookie;
  if (firstPartyDomain && firstPartyDomain !== site) return false;
  // Chrome takes a cookie without SameSite as Lax, and Firefox does not.
  const mayCross =
    sameSite === 'no_restriction' || (sameSite === 'unspecified' && !!import.meta.env.FIREFOX);
  if (thirdParty && !mayCross) return false;
  if (!key?.topLevelSite) return thirdParty !== 'partitioned' || !!firstPartyDomain;
  return siteOf(key.topLevelSite) === site && !!key.hasCrossSiteAncestor === !!thirdParty;
}

/** The cookies that the browser would send now, HttpOnly and partitioned ones included. */
export async function cookiesFor(source: Source, page: string): Promise<Header[]> {
  // A page or a frame can make up calls, and must not borrow the user's login to another site that way.
  const caller = source.thirdParty && source.frame ? source.frame : page;
  const staysOnSite = [source.url, source.frame ?? page].every(
    (it) => siteOf(it) === siteOf(caller),
  );
  if (!source.withCookies || !staysOnSite) return [];
  const cookies = await browser.cookies.getAll({
    url: source.url,
    storeId: source.store,
    partitionKey: {},
    ...(import.meta.env.FIREFOX && { firstPartyDomain: null }),
  });
  return cookies
    .filter((cookie) => belongs(cookie, siteOf(page), source))
    .map(({ name, value }) => [name, value]);
}
