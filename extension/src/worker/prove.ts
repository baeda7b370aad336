import type { Job, Plan, Preview, Progress, Proven } from '../shared/protocol.ts';
import { hostOf, type Network } from './host.ts';
import { encodePlan, type Loaded } from './wasm.ts';

const PROGRESS_INTERVAL_MS = 100;

/** What the prover tells the engine, and asks of it. */
export interface SessionEvents {
  progress(progress: Progress): void;
  approve(): Promise<{ plan: Plan; approved?: Preview }>;
  /** `covered` says that the approved preview holds all that the actual one discloses. */
  confirm(actual: Preview, covered: boolean): Promise<void>;
}

export async function prove(wasm: Loaded, job: Job, engine: Network & SessionEvents) {
  let last = { phase: '', time: 0 };
  let approved: Preview | undefined;
  await wasm.startPool();
  const result = await wasm.bindings.prove(JSON.stringify({ ...job, plan: encodePlan(job.plan) }), {
    ...hostOf(engine),
    async approve() {
      const approval = await engine.approve();
      approved = approval.approved;
      return JSON.stringify(encodePlan(approval.plan));
    },
    async confirm(actual: string) {
      const covered = !!approved && wasm.bindings.covers(JSON.stringify(approved), actual);
      await engine.confirm(JSON.parse(actual), covered);
    },
    progress(json: string) {
      const progress: Progress = JSON.parse(json);
      const time = performance.now();
      if (progress.phase === last.phase && time - last.time < PROGRESS_INTERVAL_MS) return;
      last = { phase: progress.phase, time };
      void engine.progress(progress);
    },
  });
  return {
    proven: JSON.parse(result) as Proven,
    memoryBytes: wasm.memory.buffer.byteLength,
    workersSeen: wasm.bindings.workersSeen(),
  };
}
