import { execFileSync } from 'node:child_process';
import type { Task } from '../../extension/src/shared/jobs.ts';
import type { Mode } from '../../extension/src/shared/protocol.ts';
import { json } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { type Chromium, launchChromium, unisolatedExtension } from '../support/chromium.ts';
import { expect, test } from '../support/fixtures.ts';
import { runJob } from '../support/jobs.ts';

/** A proof that the site echoes `word`. */
function echo(sites: Sites, verifier: string, word: string, mode: Mode = 'mpc'): Task {
  sites.mount('bench', ({ headers }) => json({ word: headers['x-word'] }));
  const plan: Task['job']['plan'] = {
    requests: [{ method: 'GET', url: sites.url('bench', '/'), headers: [['X-Word', word]] }],
    selections: [{ reveal: ['$.word'], claims: [], commit: [], hide: [] }],
  };
  return {
    id: crypto.randomUUID(),
    verifier,
    job: { plan, mode, nonce: word, extra_roots: [sites.ca] },
  };
}

async function proven(chromium: Chromium, task: Task) {
  const state = await runJob(chromium.home, task);
  if (state.status !== 'done') throw new Error(JSON.stringify(state));
  return state;
}

async function residentMegabytes({ devtools }: Chromium): Promise<number> {
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const sizes = execFileSync('ps', ['-o', 'rss=', '-p', ids.join()], { encoding: 'utf8' });
  return sizes.split('\n').reduce((sum, kilobytes) => sum + Number(kilobytes) / 1024, 0);
}

test('two proofs at once stay apart', async ({ chromium, sites, verifier }) => {
  const words = ['first', 'second'];
  const states = await Promise.all(
    words.map((word) => proven(chromium, echo(sites, verifier.url, word))),
  );
  for (const [index, { proofId }] of states.entries()) {
    await chromium.home.goto(chromium.url(`app.html#proof/${proofId}`));
    await expect(chromium.home.getByRole('listitem')).toContainText([`was ${words[index]} on`]);
  }
});

test('a proof that nobody reviewed shows no more than it asks for', async ({
  chromium,
  sites,
  tap,
}) => {
  const task = echo(sites, tap.url, 'word', 'proxy');
  const headers = { 'Content-Type': 'application/json; user=alice' };
  sites.intercept(() => ({ ...json({ word: 'word' }), headers }));
  expect(await runJob(chromium.home, task)).toMatchObject({ problem: { code: 'would_show_more' } });
  expect(tap.received().includes('alice')).toBe(false);
});

test('memory is flat over 50 proofs in a row', async ({ chromium, sites, verifier }) => {
  test.slow();
  const resident: number[] = [];
  let proverMegabytes = 0;
  for (let count = 0; count < 50; count++) {
    const { memoryBytes } = await proven(
      chromium,
      echo(sites, verifier.url, `word ${count}`, 'proxy'),
    );
    proverMegabytes = memoryBytes / 2 ** 20;
    resident.push(await residentMegabytes(chromium));
  }
  // A prover that was not freed would add 35 times its size between these two stretches.
  const growth = Math.min(...resident.slice(40)) - Math.min(...resident.slice(5, 15));
  expect(growth).toBeLessThan(3 * proverMegabytes);
});

test('without cross-origin isolation the proof runs on one thread', async ({ sites, verifier }) => {
  const extension = unisolatedExtension(verifier.folder);
  const chromium = await launchChromium({ sites, verifier: verifier.url, extension });
  try {
    expect(await chromium.home.evaluate(() => crossOriginIsolated)).toBe(false);
    expect((await proven(chromium, echo(sites, verifier.url, 'alone'))).workersSeen).toBe(0);
  } finally {
    await chromium.close();
  }
});
