// TLSNotary's workload on each link, and some single measurements at other sizes.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/run.ts';
import { CABLE, FIBER, HOME, UNSHAPED } from './link.ts';
import { type Figures, withProver } from './measure.ts';
import { PROVERS } from './provers.ts';
import { megabytes, seconds, table } from './report.ts';
import type { Rig } from './rig.ts';
import { MODES, opened } from './workload.ts';

const LINKS = [HOME, CABLE, FIBER, UNSHAPED];
const workload = opened(1024, 2048);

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
      if (prover === 'Chromium') all.set('large Chromium', await measure(large));
      if (prover !== 'native') return;
      all.set('larger', await measure({ ...large, workload: opened(1024, 1280 << 10), runs: 1 }));
    });
  }
  const oneThread = await withProver(rig, 'Chromium, one thread', (measure) => measure(large));

  table(
    'Time on each link',
    ['mode', 'link', 'floor', ...PROVERS],
    MODES.flatMap((mode) =>
      LINKS.map(({ name }) => [
        ...[`\`${mode}\``, name, seconds(get(`${mode} ${name} native`).floor)],
        ...PROVERS.map((prover) => seconds(get(`${mode} ${name} ${prover}`).total)),
      ]),
    ),
  );
  table(
    'Cost on home',
    [
      ...['mode', 'prover', 'up', 'down', 'round trips', 'prepare', 'connect', 'prove'],
      ...["prover's CPU", "verifier's CPU", "prover's memory"],
    ],
    MODES.flatMap((mode) =>
      PROVERS.map((prover) => {
        const it = get(`${mode} home ${prover}`);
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
      ['start-up and delivery, Chromium', seconds(get('mpc home Chromium').launch)],
      ['128 KB disclosed, Chromium: time with threads', seconds(inChromium('large'))],
      ['the same with one thread', seconds(oneThread.total)],
      ["128 KB disclosed, Chromium: prover's memory", megabytes(get('large Chromium').memory)],
      ["1,280 KB disclosed, native: prover's memory", megabytes(get('larger').memory)],
      ['WASM file, with threads', megabytes(wasm)],
    ],
  );
}
