// Pages' requests for proofs. Before the user agrees, a page can learn only that it was declined.
import { browser } from 'wxt/browser';
import type { Delivery, JobState } from '../shared/jobs.ts';
import type { Answer, PageRequest, Sender } from '../shared/messages.ts';
import { DECLINED, type Problem, ProblemError } from '../shared/problem.ts';
import { isSecure, parseUrl } from '../shared/urls.ts';
import { getProof, payloadOf } from '../storage/history.ts';
import { type Ask, asks, jobs, windows } from '../storage/session.ts';
import { mayAsk } from '../storage/sites.ts';
import { closeWindow, showWindow } from './windows.ts';

const MAX_REQUEST_CHARACTERS = 256 * 1024;

/** The same for every cause, so that it tells nothing more. */
const FAILED: Problem = {
  code: 'proof_failed',
  fault: 'network',
  message: 'The proof was approved, but a technical fault stopped it. Try again.',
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
  if ((await asks.all()).some((ask) => ask.tabId === tabId && !ask.isPageGone)) {
    throw refuse('request_pending', 'Jurat is already showing a request. Answer that one first.');
  }
  const id = crypto.randomUUID();
  await asks.set(id, { id, origin: url.origin, tabId, ticket, request, stage: 'deciding' });
  await showWindow(`ask/${id}`);
}

async function answer(ask: Ask, outcome: { attestation?: string } | { error: Problem }) {
  await asks.remove(ask.id);
  const message: Answer = { ticket: ask.ticket, ...outcome };
  // Not awaited: a busy page must not hold up the background. The proof stays in the history.
  void browser.tabs.sendMessage(ask.tabId, message, { frameId: 0 }).catch(() => {});
}

/** Ends a request with an error: what is wrong with it, or that it is declined. */
export async function rejectAsk(id: string, error: Problem): Promise<void> {
  const ask = await asks.get(id);
  if (ask) await answer(ask, { error });
}

export async function setStage(id: string, stage: Ask['stage']): Promise<void> {
  const ask = await asks.get(id);
  if (ask) await asks.set(id, { ...ask, stage });
}

const hasWindow = async (id: string) => (await windows.get(`ask/${id}`)) !== undefined;

/** Without its window a request cannot be tried again, so it ends unless its proof is under way. */
export async function askWindowClosed(id: string): Promise<void> {
  const ask = await asks.get(id);
  if (!ask || ask.stage === 'proving') return;
  await answer(ask, { error: ask.stage === 'failed' ? FAILED : DECLINED });
}

/** Whether a request's proof needs the user's answer, and the window that asked for it is gone. */
export async function waitsOnClosedWindow(id: string): Promise<boolean> {
  const isWaiting = (await asks.get(id)) && (await jobs.get(id))?.status === 'changed';
  return Boolean(isWaiting) && !(await hasWindow(id)) && !(await windows.get(`job/${id}`));
}

/**
 * Drops the requests of a page that has left or changed its mind, and returns their ids. A proof
 * that the user has approved goes on: a link's reaches its audience through the verifier.
 */
export async function withdrawAsks(tabId: number | undefined, ticket?: string): Promise<string[]> {
  const withdrawn = (await asks.all()).filter(
    (ask) => ask.tabId === tabId && (ticket ?? ask.ticket) === ask.ticket && !ask.isPageGone,
  );
  for (const ask of withdrawn) {
    if (ask.stage === 'proving') {
      await asks.set(ask.id, { ...ask, isPageGone: true });
    } else {
      await asks.remove(ask.id);
      await closeWindow(`ask/${ask.id}`);
    }
  }
  return withdrawn.filter(({ stage }) => stage !== 'proving').map(({ id }) => id);
}

/** Answers the request that a job was for, if any, and says whether its proof arrived. */
export async function jobEnded(state: JobState): Promise<Delivery | undefined> {
  const ask = await asks.get(state.id);
  if (!ask) return undefined;
  const proof = state.status === 'done' && (await getProof(state.proofId));
  if (proof) {
    // A link's page is told only that the proof was made. Its audience gets it from the verifier.
    const { attestation } = proof;
    await answer(ask, payloadOf(attestation).aud === ask.origin ? { attestation } : {});
    const isLink = ask.request.request != null;
    return { to: new URL(ask.origin).hostname, hasArrived: isLink || !ask.isPageGone };
  }
  await setStage(ask.id, state.status === 'failed' && state.isTechnical ? 'failed' : 'deciding');
  // An open window offers another try.
  if (!(await hasWindow(ask.id))) await askWindowClosed(ask.id);
  return undefined;
}
