// Which sites Jurat may work on.
import { browser } from 'wxt/browser';
import type { Intent } from '../shared/messages.ts';
import { domainOf } from '../shared/urls.ts';

type Purpose = Intent['purpose'];

export interface AllowedSite {
  purpose: Purpose;
  pattern: string;
  name: string;
}

/**
 * Proving needs the whole site, since a login cookie often belongs to the parent domain. Asking
 * needs one host.
 */
export function patternFor(purpose: Purpose, url: string): string {
  const { protocol, hostname } = new URL(url);
  if (purpose === 'ask') return `${protocol}//${hostname}/*`;
  const domain = domainOf(hostname);
  return `*://${domain ? `*.${domain}` : hostname}/*`;
}

/** Access to a site does not yet let it ask for proofs: that is a choice of its own. */
async function askers(): Promise<string[]> {
  return ((await browser.storage.local.get('askersV1')).askersV1 as string[] | undefined) ?? [];
}

export async function addAsker(url: string): Promise<void> {
  const askersV1 = [...new Set([...(await askers()), patternFor('ask', url)])];
  await browser.storage.local.set({ askersV1 });
}

export const hasAccess = (pattern: string) => browser.permissions.contains({ origins: [pattern] });

export async function allowedSites(): Promise<AllowedSite[]> {
  const site = (purpose: Purpose, pattern: string) => ({
    purpose,
    pattern,
    // The browser's own menus can grant every site at once.
    name: pattern.replace(/^.*:\/\/(\*\.)?|\/\*$/g, '').replace(/^\*$/, 'All sites'),
  });
  const { origins = [] } = await browser.permissions.getAll();
  const asking = await askers();
  const sites = origins
    .filter((pattern) => !asking.includes(pattern))
    .map((pattern) => site('prove', pattern));
  for (const pattern of asking) if (await hasAccess(pattern)) sites.push(site('ask', pattern));
  return sites;
}

export async function mayAsk(url: string): Promise<boolean> {
  const pattern = patternFor('ask', url);
  return (await askers()).includes(pattern) && hasAccess(pattern);
}

/** Shows the browser's prompt if need be. Call it straight from a click. */
export const allow = (purpose: Purpose, ...urls: string[]) =>
  browser.permissions.request({ origins: urls.map((url) => patternFor(purpose, url)) });

export async function forget({ pattern }: AllowedSite): Promise<void> {
  await browser.storage.local.set({
    askersV1: (await askers()).filter((known) => known !== pattern),
  });
  await browser.permissions.remove({ origins: [pattern] });
}
