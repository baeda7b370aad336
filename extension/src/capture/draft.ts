// A proof that the user has yet to approve.
import { browser } from 'wxt/browser';
import type { Ring } from '../hiding/ring.ts';
import type { Task } from '../shared/jobs.ts';
import type { Job, Mode, Plan, Selection } from '../shared/protocol.ts';
import type { Settings } from '../storage/settings.ts';
import { clientHints } from './browser-headers.ts';
import { cookiesFor } from './cookies.ts';
import { LANGUAGE, type Part, partsOf, requestOf } from './credentials.ts';
import { withOneLogin } from './one-login.ts';
import type { Source } from './source.ts';
import { readCalls } from './tab.ts';

export interface Item {
  source: Source;
  selection: Selection;
  /** The tab that holds its newest credentials. */
  tabId?: number;
  /** In a proof of several hosts: the origin of the page that shows this one's values. */
  page?: string;
  /** Leaves out the headers that a template does not list, or whose values it sets itself. */
  allowsHeader?: (name: string) => Promise<boolean>;
}

export interface Draft {
  items: Item[];
  /** The text of the template that the proof must pass. */
  template?: string;
  labels: Record<string, string>;
  /** The origin of the page on which the values are shown. */
  page: string;
  /** Whether it hides a value whose row it names only by position, so that no shown text tells if that moves. */
  hasUnnamedRow?: boolean;
  /** The user's choices of headers and cookies, by the part's id. */
  overrides: Record<string, boolean>;
}

/** Who checks a proof, how, and for whom. */
export interface Terms extends Pick<Job, 'audience' | 'nonce' | 'token' | 'request_id'> {
  verifier: string;
  /** The origin that gets the proof, if the audience is no more than its claim. */
  receiver?: string;
  mode: Mode;
  relay?: string;
  extraRoots: string;
  /** Present if the site is hidden. */
  ring?: Ring;
}

export const rootsOf = ({ extraRoots }: Terms) => (extraRoots ? [extraRoots] : []);

export function termsOf({ verifier, mode, relay, token, extraRoots }: Settings): Terms {
  const relayed = mode === 'mpc' && relay !== '';
  return {
    verifier,
    mode,
    extraRoots,
    relay: relayed ? relay : undefined,
    token: token || undefined,
  };
}

export const routeOf = ({ relay }: Terms): Job['route'] => (relay ? 'prover' : 'verifier');

async function currentParts(item: Item, draft: Draft): Promise<Part[]> {
  const { source, tabId, page = draft.page } = item;
  const tab =
    tabId === undefined ? undefined : await browser.tabs.get(tabId).catch(() => undefined);
  const onPage = tab?.url?.startsWith(`${page}/`) ? tab.id : undefined;
  const around = {
    page,
    calls: (onPage === undefined ? undefined : await readCalls(onPage)) ?? [],
    cookies: await cookiesFor(source, page),
    userAgent: navigator.userAgent,
    clientHints: await clientHints(source, draft.page),
    languages: navigator.languages,
  };
  return partsOf(source, around, draft.overrides);
}

async function allowedParts({ allowsHeader }: Item, parts: Part[]): Promise<Part[]> {
  const allowed = await Promise.all(
    parts.map(({ kind, name }) => allowsHeader?.(kind === 'cookie' ? 'Cookie' : name) ?? true),
  );
  return parts.filter((_, index) => allowed[index]);
}

/** Shows Accept-Language if it is sent. The prover would leave out a hidden one. */
function selectionOf({ selection }: Item, parts: Part[]): Selection {
  if (!parts.some(({ id, sent }) => id === LANGUAGE && sent)) return selection;
  return { ...selection, reveal: [...selection.reveal, `request:${LANGUAGE}`] };
}

/** The draft's requests, with the credentials that are newest at this moment. */
export async function planOf(draft: Draft): Promise<{ plan: Plan; parts: Part[][] }> {
  const { items, page, template } = draft;
  const own = await Promise.all(
    items.map(async (item) => ({ source: item.source, parts: await currentParts(item, draft) })),
  );
  const shared = withOneLogin(own, page, template !== undefined);
  const parts = await Promise.all(items.map((item, at) => allowedParts(item, shared[at] ?? [])));
  const plan = {
    requests: items.map(({ source }, index) => requestOf(source, parts[index] ?? [])),
    selections: items.map((item, index) => selectionOf(item, parts[index] ?? [])),
    expected_response_bytes: items.reduce((sum, { source }) => sum + source.bytes.length, 0),
  };
  return { plan, parts };
}

export function jobOf(plan: Plan, { template }: Draft, terms: Terms): Job {
  const { ring, mode, audience, nonce, token, request_id } = terms;
  return {
    ...{ plan, template, mode, audience, nonce, token, request_id },
    extra_roots: rootsOf(terms),
    hide_among: ring?.members.map(({ chain }) => chain),
    route: routeOf(terms),
  };
}

export async function taskOf(id: string, draft: Draft, terms: Terms): Promise<Task> {
  const { verifier, relay } = terms;
  const job = jobOf((await planOf(draft)).plan, draft, terms);
  return { id, verifier, relay, job, labels: draft.labels, page: draft.page };
}
