// TLSNotary's workload on each link, and some single measurements at other sizes.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/run.ts';
import { CABLE, FIBER, MOBILE, UNSHAPED } from './link.ts';
import { type Figures, withProver } from './measure.ts';
import type { ProverName } from './provers.ts';
import { chart, megabytes, seconds, table } from './report.ts';
import type { Rig } from './rig.ts';
import { MODES, opened } from './workload.ts';

const PROVERS: ProverName[] = ['native', 'Chromium', 'Firefox'];
const LINKS = [CABLE, MOBILE, FIBER, UNSHAPED];
const workload = opened(1024, 2048);

/** TLSNotary beta.1's published seconds. Its proxy mode is set beside ours. */
const PEER: Record<string, number> = {
  'mpc cable native': 13.4,
  'mpc cable Chromium': 14.2,
  'mpc fiber native': 3.4,
  'mpc fiber Chromium': 4.2,
  'proxy cable native': 1.3,
  'proxy cable Chromium': 1.6,
};

export async function baseline(rig: Rig): Promise<void> {
  const all = new Map<string, Figures>();
  const get = (name: string) => all.get(name) as Figures;
  const large = { workload: opened(1024, 128 << 10), mode: 'mpc' } as const;
  for (const prover of PROVERS) {
    await withProver(rig, prover, async (measure) => {
      for (const mode of MODES) {
        for (const link of LINKS) {
          all.set(`${mode} ${link.name} ${prover}`, await measure({ workload, mode, link }));
        }
      }
      if (prover === 'Chromium') {
        all.set('large Chromium', await measure(large));
        const prepared = { workload, mode: 'mpc', link: CABLE, headStartMs: 9000 } as const;
        all.set('prepared', await measure(prepared));
      }
      if (prover !== 'native') return;
      all.set('larger', await measure({ ...large, workload: opened(1024, 1280 << 10), runs: 1 }));
      for (const mode of ['mpc', 'split'] as const) {
        all.set(`long ${mode}`, await measure({ workload: opened(4096, 16384), mode, runs: 1 }));
      }
    });
  }
  const oneThread = await withProver(rig, 'Chromium, one thread', (measure) => measure(large));

  table(
    'Time on each link',
    ['mode', 'link', 'floor', ...PROVERS, 'peer, native', 'peer, browser'],
    MODES.flatMap((mode) =>
      LINKS.map(({ name }) => [
        ...[`\`${mode}\``, name, seconds(get(`${mode} ${name} native`).floor)],
        ...PROVERS.map((prover) => seconds(get(`${mode} ${name} ${prover}`).total)),
        ...['native', 'Chromium']
          .map((prover) => PEER[`${mode} ${name} ${prover}`])
          .map((peer) => (peer ? `${peer} s` : '')),
      ]),
    ),
  );
  table(
    'Cost on cable',
    [
      ...['mode', 'prover', 'up', 'down', 'round trips', 'prepare', 'connect', 'prove'],
      ...["prover's CPU", "verifier's CPU", "prover's memory"],
    ],
    MODES.flatMap((mode) =>
      PROVERS.map((prover) => {
        const it = get(`${mode} cable ${prover}`);
        return [
          ...[`\`${mode}\``, prover, megabytes(it.up), megabytes(it.down), it.roundTrips],
          ...[it.prepare, it.connect, it.prove, it.proverCpu, it.verifierCpu].map(seconds),
          megabytes(it.memory, 0),
        ];
      }),
    ),
  );

  const inChromium = (name: string) => get(`${name} Chromium`).total;
  const wasm = statSync(join(root, 'extension/.wasm/threads/jurat_bg.wasm')).size;
  table(
    'Single measurements',
    ['measurement', 'Jurat'],
    [
      ['`mpc` on cable after preparation, Chromium', seconds(get('prepared').total)],
      ['start-up and delivery, Chromium', seconds(get('mpc cable Chromium').launch)],
      ['4 KB request and 16 KB response, `mpc` up', megabytes(get('long mpc').up)],
      ['the same, `split` up', megabytes(get('long split').up)],
      ['128 KB disclosed, Chromium: time with threads', seconds(inChromium('large'))],
      ['the same with one thread', seconds(oneThread.total)],
      ["128 KB disclosed, Chromium: prover's memory", megabytes(get('large Chromium').memory)],
      ["1,280 KB disclosed, native: prover's memory", megabytes(get('larger').memory)],
      ['WASM file, with threads', megabytes(wasm)],
    ],
  );

  const bars = ['mpc cable', 'mpc fiber', 'proxy cable'].map((name) => [
    { label: `${name}: TLSNotary, published`, value: PEER[`${name} Chromium`] ?? 0, theirs: true },
    { label: 'Jurat, Chromium', value: inChromium(name) },
    { label: 'Jurat, Firefox', value: get(`${name} Firefox`).total },
  ]);
  chart('time', 'Time for a proof in a browser', 's', bars);
}
