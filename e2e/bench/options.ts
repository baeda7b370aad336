// What each of the protocol's options costs. All of it is native.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Stats } from '../../extension/src/shared/protocol.ts';
import { programPath } from '../../scripts/lib/artifacts.ts';
import { run } from '../../scripts/lib/run.ts';
import { FIBER, UNSHAPED } from './link.ts';
import { type Figures, withProver } from './measure.ts';
import { startProver } from './provers.ts';
import { megabytes, seconds, table } from './report.ts';
import type { Rig } from './rig.ts';
import { opened } from './workload.ts';

const COSTS = ['up', 'down', 'round trips', 'time', 'CPU of both', "prover's memory"];

function costs(it: Figures): (string | number)[] {
  const times = [it.total, it.proverCpu + it.verifierCpu].map(seconds);
  return [megabytes(it.up), megabytes(it.down), it.roundTrips, ...times, megabytes(it.memory, 0)];
}

/** Every member has the site's own wildcard certificate, under another name. */
export function hiddenSites(rig: Rig): Promise<void> {
  const file = join(rig.verifier.folder, 'ring.pem');
  const flags = (members: number) => (url: URL) => {
    const others = Array.from({ length: 63 }, (_, i) => `m${100 + i}.bench.example`);
    const names = [url.hostname, ...others].slice(0, members);
    writeFileSync(file, names.map((name) => `Site: ${name}\n${rig.sites.cert}\n`).join(''));
    const direct = ['--direct', '--resolve', `${url.host}:127.0.0.1`];
    return members > 1 ? [...direct, '--hide-among', file] : direct;
  };
  return withProver(rig, 'native', async (measure) => {
    const rows = [];
    for (const members of [1, 2, 16, 64]) {
      const workload = opened(1024, 2048);
      const it = await measure({ workload, mode: 'mpc', link: FIBER, flags: flags(members) });
      rows.push([members > 1 ? `among ${members}` : 'named', ...costs(it)]);
    }
    table('Hidden site', ['the site', ...COSTS], rows);
  });
}

/** The sizes of Table 7 in Janus. */
export function garbledProofs(rig: Rig): Promise<void> {
  return withProver(rig, 'native', async (measure) => {
    const rows = [];
    for (const mode of ['mpc', 'split'] as const) {
      for (const proof of ['quicksilver', 'garbled']) {
        const flags = () => ['--proof', proof, '--engine', 'prover-garbles'];
        const attempt = { workload: opened(256, 2048), mode, flags };
        const [near, far] = [await measure(attempt), await measure({ ...attempt, link: FIBER })];
        rows.push([`\`${mode}\``, proof, ...costs(near), seconds(far.total)]);
      }
    }
    table('Garbled proofs', ['mode', 'proof', ...COSTS, 'time on fiber'], rows);
  });
}

/** One run of each size; a proof's figures are those of the median proof. */
export async function batches(rig: Rig): Promise<void> {
  const [prover, link] = [await startProver(rig, 'native'), await rig.linkToVerifier(UNSHAPED)];
  const time = (stats: Stats) => stats.phases.reduce((sum, [, ms]) => sum + ms / 1e3, 0);
  const rows = [];
  try {
    for (const count of [1, 8, 32]) {
      const flags = () => (count > 1 ? ['--batch', String(count)] : []);
      const attempt = { workload: opened(1024, 2048), mode: 'split', flags } as const;
      const report = await prover.prove(`http://127.0.0.1:${link.port}`, attempt);
      const stats: Stats & { proofs?: Stats[] } = report.stats;
      const one = stats.proofs?.sort((a, b) => time(a) - time(b))[count >> 1] ?? stats;
      const ahead = [megabytes(stats.bytes_down / count, 0), seconds(time(stats) / count)];
      rows.push([
        ...(stats.proofs ? [count, ...ahead] : ['no batch', '', '']),
        ...[megabytes(one.bytes_up), megabytes(one.bytes_down), one.round_trips],
        ...[seconds(time(one)), megabytes(report.memoryBytes, 0)],
      ]);
    }
  } finally {
    link.close();
  }
  const ahead = ['down ahead, a proof', 'time ahead, a proof'];
  table('Batch', ['N', ...ahead, ...COSTS.filter((name) => name !== 'CPU of both')], rows);
}

/** Milliseconds an execution in Table 3 of Lindell and Riva: offline, and online on 1 and 9 threads. */
const LINDELL_RIVA: Record<string, string> = {
  'AES-128 32': '197; 18 and 12',
  'AES-128 128': '114; 13 and 10',
  'AES-128 1024': '74; 9 and 7',
  'SHA-256 32': '459; 75 and 50',
  'SHA-256 128': '275; 62 and 40',
  'SHA-256 1024': '206; 44 and 33',
};

export async function batchBlocks(): Promise<void> {
  await run('cargo', ['build', '--locked', '--workspace', '--release', '--example', 'executions']);
  const program = join(dirname(programPath('jurat', 'release')), 'examples/executions');
  const lines = execFileSync(program, ['32', '128', '1024'], { encoding: 'utf8' }).trim();
  const rows = lines.split('\n').map((line) => {
    const it = JSON.parse(line);
    return [
      ...[it.function, it.executions, `${it.bucketSize} of ${it.totalCircuits}`],
      ...[`${it.offlineMs.toFixed(0)} ms`, megabytes(it.offlineBytes)],
      ...[`${it.onlineMs.toFixed(1)} ms`, megabytes(it.onlineBytes)],
      LINDELL_RIVA[`${it.function} ${it.executions}`],
    ];
  });
  const stages = ['offline', 'its bytes', 'online', 'its bytes'];
  table(
    'Lindell-Riva',
    ['function', 'N', 'a bucket', ...stages, 'the paper, ms'],
    rows.sort(byName),
  );
}

function byName([a]: string[], [b]: string[]): number {
  return String(a).localeCompare(String(b));
}
