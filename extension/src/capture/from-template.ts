// Fills in a template's requests from the user's own visit to the site.
import { browser } from 'wxt/browser';
import { ProblemError } from '../shared/problem.ts';
import type { Header } from '../shared/protocol.ts';
import { parseUrl, siteOf } from '../shared/urls.ts';
import { patternFor } from '../storage/sites.ts';
import { tools } from '../worker/client.ts';
import type { Template, TemplateRequest } from '../worker/tools.ts';
import { storeOf } from './cookies.ts';
import { repeatableHeaders } from './credentials.ts';
import type { Draft, Item } from './draft.ts';
import { headerValue, type Source, sourcesOf } from './source.ts';
import { fetchSource, readCalls } from './tab.ts';

interface Visit {
  tabId: number;
  origin: string;
  sources: Source[];
}

/** A template may name the login page, but only on the site that it is about. */
function homeOf({ site, port }: TemplateRequest, page?: string | null): string {
  const { href } = new URL(`https://${site}:${port}/`);
  const url = parseUrl(page);
  return url?.protocol === 'https:' && siteOf(url.href) === siteOf(href) ? url.href : href;
}

/** Where the user logs in: one address for each site that the template is about. */
export function homesOf({ requests }: Template, page?: string | null): string[] {
  const homes = requests.map((request) => homeOf(request, page));
  return homes.filter((home, at) => homes.findIndex((it) => siteOf(it) === siteOf(home)) === at);
}

/** The site's tabs that share the login of the one used last, which may be a container's. */
async function visitsTo(url: string): Promise<{ visits: Visit[]; lastTabId?: number }> {
  const tabs = await browser.tabs.query({ url: patternFor('prove', url) });
  const [last] = tabs.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const store = await storeOf(last?.id);
  const visits = tabs.map(async ({ id, url, frozen, discarded }) => {
    if (id === undefined || frozen || discarded || !url?.startsWith('https://')) return [];
    if ((await storeOf(id)) !== store) return [];
    // Another site's frame could forge a call, and so choose what is sent with the user's login.
    const sources = sourcesOf(((await readCalls(id)) ?? []).filter((call) => !call.thirdParty));
    return [{ tabId: id, origin: new URL(url).origin, sources }];
  });
  return { visits: (await Promise.all(visits)).flat(), lastTabId: last?.id };
}

async function recorded(template: Template, index: number, visits: Visit[]) {
  for (const visit of visits) {
    for (const source of visit.sources) {
      const { method, url, body = '' } = source;
      if (await (await tools()).templateFits(template.json, index, method, url, body)) {
        return { source, visit };
      }
    }
  }
  return undefined;
}

/** A page that the user has open may itself be what is asked for. */
async function openDocument(template: Template, index: number, visits: Visit[]) {
  for (const { tabId } of visits) {
    const url = (await browser.tabs.get(tabId)).url?.replace(/#.*/s, '') ?? '';
    if (await (await tools()).templateFits(template.json, index, 'GET', url, '')) return url;
  }
  return undefined;
}

const isPinned = (pinned: Header[], name: string) =>
  pinned.some(([own]) => own.toLowerCase() === name.toLowerCase());

const withPinned = (headers: Header[], pinned: Header[]): Header[] => [
  ...headers.filter(([name]) => !isPinned(pinned, name)),
  ...pinned,
];

/**
 * A recorded GET, with the answer that it gets under the template's pinned headers, which may be in
 * another language. If that fails, the proof asks the user again where its answer differs.
 * The page sends it before any review, so it must be the page's own call, with no header that the proof
 * would leave out.
 */
async function asPinned(
  { source, visit }: { source: Source; visit: Visit },
  pinned: Header[],
  allowsHeader: (name: string) => Promise<boolean>,
): Promise<Source> {
  const isSent = ([name, value]: Header) =>
    headerValue(source.headers, name.toLowerCase()) === value;
  if (source.method !== 'GET' || source.frame !== visit.origin || pinned.every(isSent))
    return source;
  const own = repeatableHeaders(source);
  const allowed = await Promise.all(own.map(([name]) => allowsHeader(name)));
  const headers = withPinned(
    own.filter((_, at) => allowed[at]),
    pinned,
  );
  return fetchSource(source.url, headers, visit.tabId).then(
    ({ bytes, status, responseHeaders }) => ({ ...source, bytes, status, responseHeaders }),
    () => source,
  );
}

/**
 * Takes each request from the calls that the site's open tabs have made. With `mayFetch`, a GET
 * that no tab has made is sent now. Nothing else is ever sent before the user agrees.
 */
export async function draftFrom(template: Template, mayFetch: boolean) {
  const api = await tools();
  const draft: Draft = { items: [], template: template.json, labels: {}, page: '', overrides: {} };
  const byHost = new Map<string, Awaited<ReturnType<typeof visitsTo>>>();
  for (const [index, request] of template.requests.entries()) {
    const seen = byHost.get(request.site) ?? (await visitsTo(homeOf(request)));
    byHost.set(request.site, seen);
    const { visits, lastTabId } = seen;
    const allowsHeader = async (name: string) =>
      !isPinned(request.pinned, name) && api.templateAllowsHeader(template.json, index, name);
    const call = await recorded(template, index, visits);
    if (call && mayFetch) call.source = await asPinned(call, request.pinned, allowsHeader);
    let found: { source: Source; visit?: Visit } | undefined = call;
    const url = (await openDocument(template, index, visits)) ?? request.url;
    if (!found && mayFetch && url && request.method === 'GET') {
      const visit = visits.find(({ origin }) => origin === new URL(url).origin);
      const headers = withPinned([['Accept', request.accept]], request.pinned);
      const source = await fetchSource(url, headers, visit?.tabId, lastTabId);
      found = { visit, source };
    }
    if (!found) {
      const message = `Jurat has not seen this data yet. Open the page of ${request.site} that shows it, or reload that page.`;
      throw new ProblemError('not_seen', 'user', message);
    }
    const { source, visit } = found;
    const item: Item = { source, selection: request.selection, tabId: visit?.tabId, allowsHeader };
    draft.page = visit?.origin ?? new URL(source.url).origin;
    draft.items.push(template.hosts.length > 1 ? { ...item, page: draft.page } : item);
  }
  return draft;
}
