// How the cost grows with the request, the response and the disclosure.
import { CABLE } from './link.ts';
import { type Figures, withProver } from './measure.ts';
import { type Bar, chart, megabytes, seconds, size, table } from './report.ts';
import type { Rig } from './rig.ts';
import { lastField, MODES, opened, type Workload, wholly } from './workload.ts';

const cpu = (it: Figures) => it.proverCpu + it.verifierCpu;

export function requestSweep(rig: Rig): Promise<void> {
  return withProver(rig, 'native', async (measure) => {
    const [rows, groups]: [string[][], Bar[][]] = [[], []];
    for (const bytes of [256, 512, 1024, 2048, 4096, 8192]) {
      const [row, bars]: [string[], Bar[]] = [[size(bytes)], []];
      for (const mode of MODES) {
        const it = await measure({ workload: opened(bytes, 2048), mode });
        row.push(`${(it.up / 1e6).toFixed(2)} / ${megabytes(it.down)}`, seconds(it.total));
        bars.push({ label: `${size(bytes)}, ${mode}`, value: it.up / 1e6 });
      }
      rows.push(row);
      groups.push(bars);
    }
    const header = ['request', ...MODES.flatMap((mode) => [`\`${mode}\` up / down`, 'time'])];
    table('Request size', header, rows);
    chart('upload', 'Upload by the size of the request', 'MB', groups);
  });
}

export function responseSweep(rig: Rig): Promise<void> {
  const each = (what: string, sizes: number[], make: (bytes: number) => Workload) =>
    sizes.map((kb) => ({ what, bytes: kb << 10, workload: make(kb << 10) }));
  const cases = [
    ...each('all but one byte opened', [2, 16, 128, 1024], (bytes) => opened(1024, bytes)),
    ...each('every byte opened', [1024], wholly),
    ...each('a JSON field at the end', [100, 300, 1024], lastField),
  ];
  return withProver(rig, 'native', async (measure) => {
    const [rows, bars]: [(string | number)[][], Bar[]] = [[], []];
    for (const { what, bytes, workload } of cases) {
      const it = await measure({ workload, mode: 'mpc' });
      rows.push([
        ...[what, size(bytes), megabytes(it.up), megabytes(it.down), it.roundTrips],
        ...[seconds(it.total), seconds(cpu(it)), megabytes(it.memory, 0)],
      ]);
      bars.push({ label: `${what}, ${size(bytes)}`, value: it.total });
    }
    const costs = ['up', 'down', 'round trips', 'time', 'CPU of both', "prover's memory"];
    table('Response size', ['disclosure', 'response', ...costs], rows);
    chart('response', 'Time by the size of the response, native', 's', [bars]);
  });
}

export function claimCost(rig: Rig): Promise<void> {
  return withProver(rig, 'native', async (measure) => {
    const rows = [];
    for (const claims of [[], ['$.balance >= 10000']]) {
      const workload = { ...opened(1024, 2048), claims };
      const it = await measure({ workload, mode: 'proxy', link: CABLE, runs: 7 });
      const name = claims.length ? `with \`${claims}\`` : 'no claim';
      rows.push([name, megabytes(it.up + it.down, 3), `${it.total.toFixed(3)} s`]);
    }
    table('A claim', ['`proxy` on cable', 'bytes both ways', 'time'], rows);
  });
}

/** The settings of Table 2 in Garble-then-Prove. The rig's site must speak TLS 1.2, from nearby. */
export function paperSettings(rig: Rig): Promise<void> {
  const link = { name: 'WAN', megabits: 100, roundTripMs: 50 };
  const flags = () => ['--engine', 'prover-garbles'];
  const paper: Record<number, string> = { 256: '15.2 MB, 3.19 s', 2048: '33.3 MB, 4.9 s' };
  return withProver(rig, 'native', async (measure) => {
    const rows = [];
    for (const bytes of [256, 512, 1024, 2048]) {
      const it = await measure({ workload: opened(bytes, bytes), mode: 'mpc', link, flags });
      const ours = [megabytes(it.up + it.down, 1), it.roundTrips, seconds(it.total)];
      rows.push([size(bytes), ...ours, seconds(it.floor), paper[bytes] ?? '']);
    }
    const header = ['each way', 'bytes', 'round trips', 'time', 'floor', 'the paper'];
    table('Garble-then-Prove', header, rows);
  });
}
