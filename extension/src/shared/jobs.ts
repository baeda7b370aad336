import type { Problem } from './problem.ts';
import type { Job, Preview, Progress, Stats, Transfer } from './protocol.ts';

/** One proof, as a window hands it to the engine. It holds credentials, and is never stored. */
export interface Task {
  id: string;
  verifier: string;
  relay?: string;
  job: Job;
  /** What the user approved. If the site answers otherwise, they are asked again. */
  approved?: Preview;
  /** The bytes that the review foretold. The prover learns what reading costs only from the real answer. */
  expected?: Transfer;
  /** The user's words for each selector. */
  labels?: Record<string, string>;
  /** The origin of the page on which the values were seen. */
  page?: string;
}

export interface Measurements {
  stats: Stats;
  /** The size of the WebAssembly memory at the end, which is also its peak. */
  memoryBytes: number;
  /** How many threads of the pool did work: 0 in the one-thread build. */
  workersSeen: number;
}

/** It can be far larger than the session's storage, so only the engine keeps it. */
export interface Change {
  approved: Preview;
  actual: Preview;
}

export type JobStatus =
  | { status: 'running'; progress: Progress; secondsLeft?: number }
  | { status: 'changed'; change?: Change }
  | ({ status: 'done'; proofId: string } & Measurements)
  /** `isTechnical`: an asker may be told that the proof failed. Otherwise it hears of a decline. */
  | { status: 'failed'; problem: Problem; isTechnical?: boolean };

/** What became of a proof that a page asked for. */
export interface Delivery {
  to: string;
  hasArrived: boolean;
}

export type JobState = JobStatus & {
  id: string;
  site: string;
  labels: Record<string, string>;
  /** Only the stored state has it. */
  delivery?: Delivery;
};

/** The BroadcastChannel on which every `JobState` is announced. Web pages cannot join it. */
export const JOB_CHANNEL = 'jurat-jobs';

export const isActive = ({ status }: JobStatus) => status === 'running' || status === 'changed';
export const isCancelled = (it: JobStatus) =>
  it.status === 'failed' && it.problem.code === 'cancelled';
