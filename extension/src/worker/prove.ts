import type { Job, Plan, Preview, Progress, Proven } from '../shared/protocol.ts';
import { mayBeAnotherRow } from '../shared/rows.ts';
import { hostOf, type Network } from './host.ts';
import { encodeJob, encodePlan, type Loaded } from './wasm.ts';

const PROGRESS_INTERVAL_MS = 100;

/** What the prover tells the engine, and asks of it. */
export interface SessionEvents {
  progress(progress: Progress): void;
  approve(): Promise<{ plan: Plan; approved?: Preview }>;
  /** Asks about an answer that discloses more than the approved preview did, or something else. */
  confirm(approved: Preview, actual: Preview): Promise<void>;
}

export async function prove(wasm: Loaded, job: Job, engine: Network & SessionEvents) {
  let last = { phase: '', time: 0 };
  let approved: Preview | undefined;
  let hostsConfirmed = 0;
  await wasm.startPool();
  const result = await wasm.bindings.prove(...encodeJob(job), {
    ...hostOf(engine),
    async approve() {
      const approval = await engine.approve();
      approved = approval.approved;
      return JSON.stringify(encodePlan(approval.plan));
    },
    async confirm(actual: string) {
      // Nobody reviewed this proof, so it may show only what its selectors ask for.
      if (!approved) return wasm.bindings.refuseUnasked(actual);
      const { hasUnnamedRow } = approved;
      const own = { ...(approved.parts?.[hostsConfirmed++] ?? approved), hasUnnamedRow };
      const now: Preview = JSON.parse(actual);
      if (wasm.bindings.covers(JSON.stringify(own), actual) && !mayBeAnotherRow(own, now)) return;
      await engine.confirm(own, now);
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
