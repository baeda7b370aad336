import type { JobStatus, Task } from '../shared/jobs.ts';
import { CANCELLED, CHEATED, type Problem, toProblem } from '../shared/problem.ts';
import type { Preview, Progress, Transfer } from '../shared/protocol.ts';
import { addProof, payloadOf } from '../storage/history.ts';
import { runSession } from './session.ts';
import { isTechnical } from './technical.ts';
import { timeLeftEstimator } from './time-left.ts';

/** What each origin was last seen to speak, which saves a probe. */
const profiles = new Map<string, unknown>();

/**
 * The verifiers that have failed a check, also in an early preparation that the user never saw.
 * Each further session would be one more chance to cheat, so they get none.
 */
const caught = new Map<string, Problem>();

const originOf = ({ job }: Task) => new URL(job.plan.requests[0]?.url ?? '').origin;

/** What the verifier was told at the start, and so cannot change in a prepared session. */
const terms = (task: Task) =>
  JSON.stringify([originOf(task), task.verifier, task.relay, { ...task.job, plan: undefined }]);

/** A verifier chooses the code of its own refusal, and must not pass it off as the user's act. */
const uncancelled = (problem: Problem): Problem =>
  problem.code === CANCELLED.code
    ? { ...problem, code: 'verifier_left', fault: 'verifier' }
    : problem;

/** One proof. It prepares at once, and says nothing and sends nothing to the site until approved. */
export class Run {
  readonly #abort = new AbortController();
  readonly #approval = Promise.withResolvers<Task>();
  readonly #estimate = timeLeftEstimator();
  readonly #terms: string;
  #expected: Transfer = { up: 0, down: 0 };
  /** Each host of a bundle counts its bytes from zero. */
  #hosts?: Transfer[];
  #confirm = () => {};
  #announce?: (status: JobStatus) => void;
  #status: JobStatus = {
    status: 'running',
    progress: { phase: 'start', bytes_up: 0, bytes_down: 0, expected_up: 0, expected_down: 0 },
  };
  /** Never rejects. */
  readonly ended: Promise<void>;

  constructor(task: Task) {
    this.#terms = terms(task);
    this.ended = this.#prove(task).catch((error) => {
      const problem = this.#abort.signal.aborted ? CANCELLED : uncancelled(toProblem(error));
      if (problem.code === CHEATED) caught.set(task.verifier, problem);
      // That the answer had changed is the site's data too.
      const wasAsking = this.#status.status === 'changed';
      const hidesSite = Boolean(task.job.hide_among?.length);
      this.#set({
        status: 'failed',
        problem,
        isTechnical: !wasAsking && isTechnical(problem, hidesSite),
      });
    });
  }

  get isApproved(): boolean {
    return this.#announce !== undefined;
  }

  /** Whether the preparation so far can be used for this task. */
  suits(task: Task): boolean {
    return !this.isApproved && this.#status.status === 'running' && this.#terms === terms(task);
  }

  approve(task: Task, announce: (status: JobStatus) => void): void {
    this.#expected = task.expected ?? this.#expected;
    if (task.approved?.parts) this.#hosts = [];
    // The first figures on screen should already be the review's.
    if (this.#status.status === 'running') this.#progress(this.#status.progress);
    this.#announce = announce;
    this.#approval.resolve(task);
    announce(this.#status);
  }

  /** Says the status again, for a window that has just opened. */
  announce(): void {
    this.#announce?.(this.#status);
  }

  /** The user accepts an answer that differs from the one they reviewed. */
  confirm(): void {
    this.#confirm();
  }

  cancel(): void {
    this.#abort.abort();
  }

  #set(status: JobStatus): void {
    this.#status = status;
    this.#announce?.(status);
  }

  #moved(inSession: Transfer): Transfer {
    const hosts = this.#hosts;
    if (!hosts) return inSession;
    if (inSession.up >= (hosts.at(-1)?.up ?? 0)) hosts.pop();
    hosts.push(inSession);
    return hosts.reduce((sum, { up, down }) => ({ up: sum.up + up, down: sum.down + down }));
  }

  #progress(reported: Progress): void {
    if (this.#status.status !== 'running') return;
    const { up, down } = this.#moved({ up: reported.bytes_up, down: reported.bytes_down });
    const progress = {
      phase: reported.phase,
      bytes_up: up,
      bytes_down: down,
      expected_up: reported.expected_up && Math.max(reported.expected_up, this.#expected.up),
      expected_down: Math.max(reported.expected_down, this.#expected.down),
    };
    const secondsLeft = this.#estimate(progress, performance.now());
    this.#set({ status: 'running', progress, secondsLeft });
  }

  async #ask(approved: Preview, actual: Preview): Promise<void> {
    const running = this.#status;
    await new Promise<void>((resolve) => {
      this.#confirm = resolve;
      this.#set({ status: 'changed', change: { approved, actual } });
    });
    if (this.#status.status === 'changed') this.#set(running);
  }

  async #prove(draft: Task): Promise<void> {
    if (caught.has(draft.verifier)) throw caught.get(draft.verifier);
    const origin = originOf(draft);
    const { proven, memoryBytes, workersSeen } = await runSession(
      { ...draft, job: { ...draft.job, profile: draft.job.profile ?? profiles.get(origin) } },
      {
        progress: (progress) => this.#progress(progress),
        approve: () =>
          this.#approval.promise.then(({ job, approved }) => ({ plan: job.plan, approved })),
        confirm: (approved, actual) => this.#ask(approved, actual),
      },
      this.#abort.signal,
    );
    // A verifier sees which sites need no probe.
    if (!draft.job.hide_among?.length) profiles.set(origin, proven.profile);
    const { labels = {}, page } = await this.#approval.promise;
    const { attestation, stats } = proven;
    const id = payloadOf(attestation).jti;
    const openings = proven.openings ?? undefined;
    const proofId = await addProof({ id, attestation, openings, labels, page });
    this.#set({ status: 'done', proofId, stats, memoryBytes, workersSeen });
  }
}
