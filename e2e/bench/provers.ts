import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Stats } from '../../extension/src/shared/protocol.ts';
import { programPath } from '../../scripts/lib/artifacts.ts';
import { launchChromium, unisolatedExtension } from '../support/chromium.ts';
import { launchFirefox } from '../support/firefox.ts';
import { prepareJob, runJob } from '../support/jobs.ts';
import { browserSeconds } from './cpu.ts';
import type { Rig } from './rig.ts';
import type { Mode, Workload } from './workload.ts';

export type ProverName = 'native' | 'Chromium' | 'Chromium, one thread' | 'Firefox';
export const PROVERS: ProverName[] = ['native', 'Chromium', 'Firefox'];

export interface Attempt {
  workload: Workload;
  mode: Mode;
  /** Lets preparation run this long before the user approves. */
  headStartMs?: number;
  /** More flags for the native prover, given the request's URL. */
  flags?: (url: URL) => string[];
}

export interface Report {
  stats: Stats;
  /** From the command, or the click, to the attestation. */
  wallMs: number;
  cpuSeconds: number;
  memoryBytes: number;
}

export interface Prover {
  prove(verifier: string, attempt: Attempt): Promise<Report>;
  close(): Promise<unknown>;
}

function native(rig: Rig): Prover {
  const { folder, caFile } = rig.verifier;
  const [output, statsFile] = [join(folder, 'proof.jwt'), join(folder, 'stats.json')];
  return {
    async prove(verifier, { workload, mode, flags }) {
      const { url, headers } = rig.stage(workload);
      const args = [
        ...['prove', url, '--verifier', verifier, '--mode', mode, '--cacert', caFile],
        ...['-H', 'User-Agent:', '-H', 'Accept:', '-o', output, '--stats', statsFile],
        ...headers.flatMap((header) => ['-H', header.join(': ')]),
        ...workload.reveal.flatMap((selector) => ['--reveal', selector]),
        ...(workload.claims ?? []).flatMap((claim) => ['--claim', claim]),
        ...(flags?.(new URL(url)) ?? []),
      ];
      const [env, start] = [{ ...process.env, XDG_CACHE_HOME: folder }, performance.now()];
      await promisify(execFile)(programPath('jurat', 'release'), args, { env });
      const wallMs = performance.now() - start;
      const stats = JSON.parse(readFileSync(statsFile, 'utf8'));
      return {
        stats,
        wallMs,
        cpuSeconds: stats.cpu_ms / 1e3,
        memoryBytes: stats.peak_memory_bytes,
      };
    },
    close: async () => {},
  };
}

async function browser(rig: Rig, name: ProverName): Promise<Prover> {
  const options = { sites: { ...rig.sites, hosts: ['bench.example'] }, verifier: rig.verifier.url };
  const extension = name === 'Chromium, one thread' && unisolatedExtension(rig.verifier.folder);
  const { home, close } = await (name === 'Firefox'
    ? launchFirefox(options)
    : launchChromium({ ...options, ...(extension && { extension }) }));
  // A browser that has just started is busy with itself.
  await setTimeout(5000);
  return {
    async prove(verifier, { workload, mode, headStartMs }) {
      const { reveal, claims = [] } = workload;
      const selections = [{ reveal, claims, commit: [], hide: [] }];
      const plan = { requests: [rig.stage(workload)], selections };
      const task = { id: randomUUID(), verifier, job: { plan, mode, extra_roots: [rig.sites.ca] } };
      const before = browserSeconds();
      if (headStartMs) await prepareJob(home, task).then(() => setTimeout(headStartMs));
      const state = await runJob(home, task);
      if (state.status !== 'done') throw new Error(`${name} failed: ${JSON.stringify(state)}`);
      if (name === 'Chromium' && state.workersSeen === 0) throw new Error('The pool did not run.');
      const { stats, milliseconds: wallMs, memoryBytes } = state;
      return { stats, wallMs, cpuSeconds: browserSeconds() - before, memoryBytes };
    },
    close,
  };
}

export async function startProver(rig: Rig, name: ProverName): Promise<Prover> {
  return name === 'native' ? native(rig) : browser(rig, name);
}
