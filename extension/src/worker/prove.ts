import { type Remote, transfer } from 'comlink';
import type { Exchange, Job, Plan, Progress, Proven } from '../shared/protocol.ts';
import { encodePlan, type Loaded } from './wasm.ts';

const PROGRESS_INTERVAL_MS = 100;

/** What the engine does for the prover. Sockets go by number. */
export interface EngineHost {
  connect(): Promise<number>;
  dial(site: string, port: number): Promise<number>;
  send(socket: number, bytes: Uint8Array<ArrayBuffer>): void;
  receive(socket: number): Promise<Uint8Array[]>;
  close(socket: number): void;
  progress(progress: Progress): void;
  approve(): Promise<Plan>;
  confirm(exchanges: Exchange[]): Promise<void>;
}

export async function prove(wasm: Loaded, job: Job, host: EngineHost) {
  const engine = host as unknown as Remote<EngineHost>;
  let last = { phase: '', time: 0 };
  await wasm.startPool();
  const result = await wasm.bindings.prove(JSON.stringify({ ...job, plan: encodePlan(job.plan) }), {
    now: () => performance.timeOrigin + performance.now(),
    sleep: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
    connect: () => engine.connect(),
    dial: (site: string, port: number) => engine.dial(site, port),
    send: (socket: number, bytes: Uint8Array<ArrayBuffer>) =>
      void engine.send(socket, transfer(bytes, [bytes.buffer])),
    receive: (socket: number) => engine.receive(socket),
    close: (socket: number) => engine.close(socket),
    approve: async () => JSON.stringify(encodePlan(await engine.approve())),
    confirm: (exchanges: string) => engine.confirm(JSON.parse(exchanges)),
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
