// A proof that the user has yet to approve.
import { browser } from 'wxt/browser';
import { namesIn, type Ring } from '../hiding/ring.ts';
import type { Task } from '../shared/jobs.ts';
import type { Job, Mode, Plan, Selection } from '../shared/protocol.ts';
import type { Settings } from '../storage/settings.ts';
import { cookiesFor } from './cookies.ts';
import { type Part, partsOf, requestOf } from './credentials.ts';
import type { Source } from './source.ts';
import { readCalls } from './tab.ts';

export interface Item {
  source: Source;
  selection: Selection;
  /** The tab that holds its newest credentials. */
  tabId?: number;
  /** Leaves out the headers that a template does not list. */
  allowsHeader?: (name: string) => Promise<boolean>;
}

export interface Draft {
  items: Item[];
  labels: Record<string, string>;
  /** The origin of the page on which the values are shown. */
  page: string;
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

/** The certificates that a job carries. */
export const certificatesOf = (terms: Terms) => ({
  extra_roots: rootsOf(terms),
  hide_among: terms.ring?.members.map(({ chain }) => chain),
});

async function currentParts({ source, tabId, allowsHeader }: Item, draft: Draft): Promise<Part[]> {
  const tab =
    tabId === undefined ? undefined : await browser.tabs.get(tabId).catch(() => undefined);
  const onPage = tab?.url?.startsWith(`${draft.page}/`) ? tab.id : undefined;
  const around = {
    page: draft.page,
    calls: (onPage === undefined ? undefined : await readCalls(onPage)) ?? [],
    cookies: await cookiesFor(source, draft.page),
    userAgent: navigator.userAgent,
    languages: navigator.languages,
  };
  const parts = partsOf(source, around, draft.overrides);
  const allowed = await Promise.all(
    parts.map(({ kind, name }) => allowsHeader?.(kind === 'cookie' ? 'Cookie' : name) ?? true),
  );
  return parts.filter((_, index) => allowed[index]);
}

/** The draft's requests, with the credentials that are newest at this moment. */
export async function planOf(draft: Draft): Promise<{ plan: Plan; parts: Part[][] }> {
  const parts = await Promise.all(draft.items.map((item) => currentParts(item, draft)));
  const plan = {
    requests: draft.items.map(({ source }, index) => requestOf(source, parts[index] ?? [])),
    selections: draft.items.map(({ selection }) => selection),
    expected_response_bytes: draft.items.reduce((sum, { source }) => sum + source.bytes.length, 0),
  };
  return { plan, parts };
}

export async function taskOf(id: string, draft: Draft, terms: Terms): Promise<Task> {
  const { verifier, relay, ring, mode, audience, nonce, token, request_id } = terms;
  const { plan } = await planOf(draft);
  const job: Job = {
    ...{ plan, mode, audience, nonce, token, request_id },
    ...certificatesOf(terms),
    route: relay ? 'prover' : 'verifier',
  };
  const among = ring && namesIn(ring);
  return { id, verifier, relay, job, among, labels: draft.labels, page: draft.page };
}
