// Pages' requests for proofs. Before the user agrees, a page can learn only that it was declined.
import { browser } from 'wxt/browser';
import { isActive, type JobState } from '../shared/jobs.ts';
import type { Answer, PageRequest, Sender } from '../shared/messages.ts';
import { isAttended } from '../shared/presence.ts';
import { type Problem, ProblemError } from '../shared/problem.ts';
import { isSecure, parseUrl } from '../shared/urls.ts';
import { getProof, payloadOf } from '../storage/history.ts';
import { type Ask, asks, jobs } from '../storage/session.ts';
import { mayAsk } from '../storage/sites.ts';
import { closeWindow, showWindow } from './windows.ts';

const MAX_REQUEST_CHARACTERS = 256 * 1024;

const DECLINED: Problem = {
  code: 'declined',
  fault: 'user',
  message: 'The request was declined in Jurat. Ask again when the user is ready.',
};

const refuse = (code: string, message: string) => new ProblemError(code, 'user', message);

export async function openAsk(ticket: string, request: PageRequest, sender: Sender) {
  const url = parseUrl(sender.origin ?? sender.url);
  const tabId = sender.tab?.id;
  if (!url || !isSecure(url) || tabId === undefined || sender.frameId !== 0) {
    throw refuse('insecure_origin', 'Ask for proofs from a top-level https page.');
  }
  if (!(await mayAsk(url.href))) {
    throw refuse(
      'extension_missing',
      'Click Jurat’s toolbar icon and let this site ask for proofs.',
    );
  }
  if (JSON.stringify(request).length > MAX_REQUEST_CHARACTERS) {
    throw refuse('request_too_large', 'The request is over 256 KB. Send a smaller template.');
  }
  if ((await asks.all()).some((ask) => ask.tabId === tabId)) {
    throw refuse('request_pending', 'Jurat is already showing a request. Answer that one first.');
  }
  const id = crypto.randomUUID();
  await asks.set(id, { id, origin: url.origin, tabId, ticket, request });
  await showWindow(`ask/${id}`);
}

async function answer(ask: Ask, outcome: { attestation?: string } | { error: Problem }) {
  await asks.remove(ask.id);
  const message: Answer = { ticket: ask.ticket, ...outcome };
  // Not awaited: a busy page must not hold up the background. The proof stays in the history.
  void browser.tabs.sendMessage(ask.tabId, message, { frameId: 0 }).catch(() => {});
}

/** Tells the page what is wrong with its own request. */
export async function rejectAsk(id: string, error: Problem): Promise<void> {
  const ask = await asks.get(id);
  if (ask) await answer(ask, { error });
}

/** A closed consent window declines, unless the user had agreed and the proof is under way. */
export async function askWindowClosed(id: string): Promise<void> {
  const job = await jobs.get(id);
  if (!job || !isActive(job)) await rejectAsk(id, DECLINED);
}

/** Drops the requests of a page that has left or changed its mind, and returns their ids. */
export async function withdrawAsks(tabId: number | undefined, ticket?: string): Promise<string[]> {
  const withdrawn = (await asks.all()).filter(
    (ask) => ask.tabId === tabId && (ticket ?? ask.ticket) === ask.ticket,
  );
  for (const { id } of withdrawn) {
    await asks.remove(id);
    await closeWindow(`ask/${id}`);
  }
  return withdrawn.map(({ id }) => id);
}

export async function jobEnded(state: JobState): Promise<void> {
  const ask = await asks.get(state.id);
  if (!ask) return;
  const proof = state.status === 'done' && (await getProof(state.proofId));
  if (proof) {
    // A link's page is told only that the proof was made. Its audience gets it from the verifier.
    const { attestation } = proof;
    return answer(ask, payloadOf(attestation).aud === ask.origin ? { attestation } : {});
  }
  // An open window offers another try. The cause stays private: it may be a false claim.
  if (await isAttended(`job:${state.id}`)) return;
  const message = 'The proof was not completed. Ask again.';
  await answer(ask, { error: { code: 'proof_failed', fault: 'user', message } });
}
