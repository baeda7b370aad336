import { beforeEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import type { JobStatus } from '../shared/jobs.ts';
import type { Answer, PageRequest } from '../shared/messages.ts';
import { CANCELLED } from '../shared/problem.ts';
import { asks, jobs, viewers, windows } from '../storage/session.ts';
import { setStage, withdrawAsks } from './asks.ts';
import { ownWindowClosed, recordJob, tabClosed } from './jobs.ts';

const { ORIGIN } = vi.hoisted(() => ({ ORIGIN: 'https://lender.example' }));
vi.mock('wxt/browser', async () => ({
  browser: (await import('wxt/testing/fake-browser')).fakeBrowser,
}));
vi.mock('../shared/presence.ts', () => ({ isAttended: async () => true }));
vi.mock('../storage/history.ts', () => ({
  getProof: async () => ({ attestation: 'a.b.c' }),
  payloadOf: () => ({ aud: ORIGIN }),
}));

const [PAGE, WINDOW, VIEWER] = [1, 2, 3];
const DONE = { status: 'done', proofId: 'p' } as JobStatus;
const failure = (isTechnical: boolean): JobStatus => ({
  status: 'failed',
  problem: { code: 'some_cause', fault: 'site', message: 'Balance: 50' },
  isTechnical,
});
const report = (status: JobStatus) => recordJob({ ...status, id: 'a', site: '', labels: {} });

let answers: Answer[];
const codes = () => answers.map((answer) => ('error' in answer ? answer.error.code : 'result'));

/** A request whose window is open, and whose proof the user has approved. */
async function approved(request: PageRequest = {}) {
  await asks.set('a', {
    id: 'a',
    origin: ORIGIN,
    tabId: PAGE,
    ticket: 't',
    request,
    stage: 'proving',
  });
  await windows.set('ask/a', { route: 'ask/a', windowId: WINDOW });
}

beforeEach(() => {
  fakeBrowser.reset();
  answers = [];
  vi.spyOn(fakeBrowser.tabs, 'sendMessage').mockImplementation(async (_, answer) => {
    answers.push(answer as Answer);
  });
});

test('a failure reaches the asker as one bit, whenever the window is closed', async () => {
  for (const isTechnical of [true, false]) {
    await approved();
    await report(failure(isTechnical));
    await ownWindowClosed(WINDOW);
    await approved();
    await ownWindowClosed(WINDOW);
    await report(failure(isTechnical));
  }
  expect(codes()).toEqual(['proof_failed', 'proof_failed', 'declined', 'declined']);
  expect(JSON.stringify(answers)).not.toMatch(/some_cause|Balance|site/);
});

test('whoever goes back after a technical failure, and then closes the window, declines', async () => {
  await approved();
  await report(failure(true));
  expect(answers).toEqual([]);
  await setStage('a', 'deciding');
  await ownWindowClosed(WINDOW);
  expect(codes()).toEqual(['declined']);
});

test('closing the question about a changed answer cancels the proof, which declines', async () => {
  await approved();
  expect(await ownWindowClosed(WINDOW)).toBeUndefined();
  await report({ status: 'changed' });
  await viewers.set(VIEWER, 'a');
  expect(await tabClosed(VIEWER)).toBe('a');
  await report({ status: 'failed', problem: CANCELLED });
  expect(codes()).toEqual(['declined']);
  expect(await jobs.all()).toEqual([]);
});

test('an approved proof outlives its page, and only a link’s still arrives', async () => {
  for (const [request, hasArrived] of [
    [{ request: 'https://verifier.example/r/1' }, true],
    [{}, false],
  ] as const) {
    await approved(request);
    expect(await withdrawAsks(PAGE)).toEqual([]);
    await report(DONE);
    expect((await jobs.get('a'))?.delivery).toEqual({ to: 'lender.example', hasArrived });
  }
});

test('an ending stays until a tab that showed it is closed', async () => {
  await report(DONE);
  await viewers.set(VIEWER, 'a');
  await tabClosed(PAGE);
  expect(await jobs.all()).toHaveLength(1);
  await tabClosed(VIEWER);
  expect(await jobs.all()).toEqual([]);
});
