// The peer's workload on each link, and the targets that are set against the peer's figures.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/run.ts';
import { CABLE, FIBER, MOBILE, UNSHAPED } from './link.ts';
import { type Figures, withProver } from './measure.ts';
import type { ProverName } from './provers.ts';
import { chart, megabytes, seconds, table, verdict } from './report.ts';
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
      all.set(`large ${prover}`, await measure(large));
      if (prover === 'Chromium') {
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

  const [mpc, proxy, big] = [
    get('mpc unshaped native'),
    get('proxy cable native'),
    get('large native'),
  ];
  const inChromium = (name: string) => get(`${name} Chromium`).total;
  const wasm = statSync(join(root, 'extension/.wasm/threads/jurat_bg.wasm')).size / 1e6;
  // Each row: what, the peer's figure, the target, ours, and the unit. Less is better.
  const targets: [string, string, number, number, string][] = [
    ['`mpc` bytes up', '29.5 MB', 18, mpc.up / 1e6, 'MB'],
    ['`mpc` bytes down', '0.6 MB', 1, mpc.down / 1e6, 'MB'],
    ['`mpc` on cable, Chromium', '14.2 s', 14.2 / 1.7, inChromium('mpc cable'), 's'],
    ['`mpc` on fiber, Chromium', '4.2 s', 4.2 / 1.8, inChromium('mpc fiber'), 's'],
    ['`mpc` on cable after preparation, Chromium', '2.2 s *', 2.2 / 2, get('prepared').total, 's'],
    ['`mpc` round trips', 'about 48', 20, mpc.roundTrips, ''],
    [
      '`mpc` CPU of both, native, unshaped',
      '3.2 s *',
      3.2 / 5,
      mpc.proverCpu + mpc.verifierCpu,
      's',
    ],
    ['4 KB request and 16 KB response, `mpc` up', '65.1 MB *', 41, get('long mpc').up / 1e6, 'MB'],
    ['the same, `split` up', '', 7.5, get('long split').up / 1e6, 'MB'],
    ['`proxy` bytes up', '0.72 MB *', 0.6, proxy.up / 1e6, 'MB'],
    ['`proxy` bytes down', '1.71 MB *', 0.8, proxy.down / 1e6, 'MB'],
    ['`proxy` on cable, Chromium', '1.6 s', 1.6 / 1.8, inChromium('proxy cable'), 's'],
    ['128 KB opened: CPU of both, native', '54 s *', 54 / 20, big.proverCpu + big.verifierCpu, 's'],
    ["128 KB opened: prover's memory, native", '2,500 MB *', 150, big.memory / 1e6, 'MB'],
    ['the same in Chromium', '', 150, get('large Chromium').memory / 1e6, 'MB'],
    ['ten times as much, native', '', 150, get('larger').memory / 1e6, 'MB'],
    [
      `128 KB opened, Chromium: threads against one thread (${seconds(oneThread.total)})`,
      ...(['', oneThread.total / 1.5, inChromium('large'), 's'] as const),
    ],
    ['start-up and delivery, Chromium', '', 0.3, get('mpc cable Chromium').launch, 's'],
    ['WASM file, with threads', '9.5 MB *', 4, wasm, 'MB'],
  ];
  table(
    'Targets',
    ['', 'peer', 'target', 'Jurat', 'met'],
    targets.map(([what, peer, ...figures]) => [what, peer, ...verdict(...figures)]),
  );

  const bars = ['mpc cable', 'mpc fiber', 'proxy cable'].map((name) => [
    { label: `${name}: TLSNotary, published`, value: PEER[`${name} Chromium`] ?? 0, theirs: true },
    { label: 'Jurat, Chromium', value: inChromium(name) },
    { label: 'Jurat, Firefox', value: get(`${name} Firefox`).total },
  ]);
  chart('time', 'Time for a proof in a browser', 's', bars);
}
