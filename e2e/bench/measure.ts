import { processSeconds } from './cpu.ts';
import { floorSeconds, type Shape, UNSHAPED } from './link.ts';
import { type Attempt, type ProverName, startProver } from './provers.ts';
import type { Rig } from './rig.ts';

/** Medians. Times are in seconds, and sizes in bytes. */
export type Figures = Record<
  | 'up'
  | 'down'
  | 'roundTrips'
  | 'total'
  | 'floor'
  | 'launch'
  | 'prepare'
  | 'connect'
  | 'prove'
  | 'proverCpu'
  | 'verifierCpu'
  | 'memory',
  number
>;

export type Measure = (attempt: Attempt & { link?: Shape; runs?: number }) => Promise<Figures>;

function medians(samples: Figures[]): Figures {
  const median = (name: string) =>
    samples.map((sample) => sample[name as keyof Figures]).sort((a, b) => a - b)[
      samples.length >> 1
    ];
  const names = Object.keys(samples[0] ?? {});
  return Object.fromEntries(names.map((name) => [name, median(name)])) as Figures;
}

/** Starts a prover, and gives `use` a way to measure it. */
export async function withProver<T>(
  rig: Rig,
  name: ProverName,
  use: (measure: Measure) => Promise<T>,
): Promise<T> {
  const prover = await startProver(rig, name);
  const measure: Measure = async ({ link: shape = UNSHAPED, runs = 3, ...attempt }) => {
    const link = await rig.linkToVerifier(shape);
    const samples: Figures[] = [];
    try {
      while (samples.length < runs) {
        const before = processSeconds(rig.verifier.pid);
        const report = await prover.prove(`http://127.0.0.1:${link.port}`, attempt);
        const { bytes_up: up, bytes_down: down, round_trips: roundTrips, phases } = report.stats;
        const seconds = (...names: string[]) =>
          phases.reduce((sum, [phase, ms]) => sum + (names.includes(phase) ? ms / 1e3 : 0), 0);
        const whole = seconds('start', 'prepare', 'wait', 'connect', 'prove');
        samples.push({
          ...{ up, down, roundTrips, floor: floorSeconds(shape, up, down, roundTrips) },
          total: attempt.headStartMs ? report.wallMs / 1e3 : whole,
          launch: report.wallMs / 1e3 - whole,
          prepare: seconds('start', 'prepare', 'wait'),
          connect: seconds('connect'),
          prove: seconds('prove'),
          proverCpu: report.cpuSeconds,
          verifierCpu: processSeconds(rig.verifier.pid) - before,
          memory: report.memoryBytes,
        });
      }
    } finally {
      link.close();
    }
    return medians(samples);
  };
  try {
    return await use(measure);
  } finally {
    await prover.close();
  }
}
