// The default engine beside TLSNotary and beside the other engine, for short and long requests.
import { CABLE, FIBER, HOME } from './link.ts';
import { type Figures, withProver } from './measure.ts';
import { PROVERS } from './provers.ts';
import { chart, megabytes, seconds, size, table } from './report.ts';
import type { Rig } from './rig.ts';
import { opened } from './workload.ts';

/** TLSNotary's figures, natively. docs/performance.md says how they were measured. */
const PEER = [
  { bytes: 1024, up: 30.7e6, down: 3.9e6, seconds: { home: 26.4, cable: 14.2 } },
  { bytes: 4096, up: 64.2e6, down: 4.1e6, seconds: { home: 54.9, cable: 29.4 } },
];
const LINKS = ['home', 'cable'] as const;
const SHAPES = { home: HOME, cable: CABLE };

export async function besidePeer(rig: Rig): Promise<void> {
  const all = new Map<string, Figures>();
  for (const prover of PROVERS) {
    await withProver(rig, prover, async (measure) => {
      // The short request comes first, since a browser's memory never shrinks.
      for (const { bytes } of PEER) {
        const attempt = { workload: opened(bytes, 2048), mode: 'mpc' } as const;
        for (const link of LINKS) {
          all.set(`${bytes} ${link} ${prover}`, await measure({ ...attempt, link: SHAPES[link] }));
        }
        if (prover === 'native') continue;
        const prepared = { ...attempt, link: HOME, headStartMs: 6000 };
        all.set(`${bytes} prepared ${prover}`, await measure(prepared));
      }
    });
  }
  const whole = (it: Figures) => it.total + it.launch;
  const ours = (bytes: number, link: string, show: (it: Figures) => string) =>
    PROVERS.map((prover) => all.get(`${bytes} ${link} ${prover}`)).map((it) =>
      it ? show(it) : '',
    );

  table(
    'Beside TLSNotary',
    ['request', 'measurement', 'TLSNotary, native', ...PROVERS],
    PEER.flatMap(({ bytes, ...peer }) =>
      [
        ['up', megabytes(peer.up, 1), ...ours(bytes, 'home', (it) => megabytes(it.up))],
        ['down', megabytes(peer.down, 1), ...ours(bytes, 'home', (it) => megabytes(it.down))],
        ...LINKS.map((link) => [
          ...[`time on ${link}`, `${peer.seconds[link]} s`],
          ...ours(bytes, link, (it) => seconds(whole(it))),
        ]),
        [
          'wait after preparation, on home',
          '',
          ...ours(bytes, 'prepared', (it) => seconds(it.total)),
        ],
        ["prover's memory", '', ...ours(bytes, 'cable', (it) => megabytes(it.memory, 0))],
      ].map((row) => [size(bytes), ...row]),
    ),
  );

  const bars = PEER.map(({ bytes, seconds: { home } }) => [
    { label: `${size(bytes)} request: TLSNotary, native`, value: home, theirs: true },
    ...PROVERS.map((prover) => ({
      label: `Jurat, ${prover}`,
      value: whole(all.get(`${bytes} home ${prover}`) as Figures),
    })),
  ]);
  chart('time', 'Time for a proof on a home link', 's', bars);
}

/** Native, and once each: the links decide these times. */
export function engines(rig: Rig): Promise<void> {
  const links = [HOME, CABLE, FIBER];
  return withProver(rig, 'native', async (measure) => {
    const rows = [];
    for (const mode of ['mpc', 'split'] as const) {
      for (const engine of ['verifier-garbles', 'prover-garbles']) {
        const attempt = { workload: opened(1024, 2048), mode, flags: () => ['--engine', engine] };
        const runs: Figures[] = [];
        for (const link of links) runs.push(await measure({ ...attempt, link, runs: 1 }));
        const { up, down, roundTrips } = runs[0] as Figures;
        const costs = [megabytes(up), megabytes(down), roundTrips];
        rows.push([`\`${mode}\``, engine, ...costs, ...runs.map((it) => seconds(it.total))]);
      }
    }
    const header = ['mode', 'engine', 'up', 'down', 'round trips'];
    table('Engines', [...header, ...links.map((link) => link.name)], rows);
  });
}
