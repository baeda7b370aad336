import { JOB_CHANNEL, type JobState, type Task } from '../shared/jobs.ts';
import type { EngineCommand } from '../shared/messages.ts';
import { abandoned } from '../shared/presence.ts';
import { CANCELLED, type Problem } from '../shared/problem.ts';
import { Run } from './run.ts';

const INTERRUPTED: Problem = {
  code: 'interrupted',
  fault: 'user',
  message: 'The browser stopped Jurat in the middle of this proof. Start it again.',
};

/** Runs proofs, whether or not a window is open. `report` hears of each change of status. */
export function createEngine(report: (state: JobState) => void) {
  const runs = new Map<string, Run>();
  const started = new Set<string>();
  const channel = new BroadcastChannel(JOB_CHANNEL);

  function runFor(task: Task): Run | undefined {
    const known = runs.get(task.id);
    if (known?.isApproved) return undefined;
    if (known?.suits(task)) return known;
    known?.cancel();
    const run = new Run(task);
    runs.set(task.id, run);
    started.add(task.id);
    void run.ended.then(() => runs.get(task.id) === run && runs.delete(task.id));
    return run;
  }

  async function prepare(task: Task) {
    const run = runFor(task);
    await abandoned(`job:${task.id}`);
    if (!run?.isApproved) run?.cancel();
  }

  function prove(task: Task) {
    const hosts = new Set(task.job.plan.requests.map(({ url }) => new URL(url).hostname));
    const about = {
      id: task.id,
      site: [...hosts].join(', '),
      labels: task.labels ?? {},
    };
    let reported: string | undefined;
    runFor(task)?.approve(task, (status) => {
      const state = { ...status, ...about };
      channel.postMessage(state);
      const brief = state.status === 'changed' ? { ...state, change: undefined } : state;
      if (reported !== state.status) report(brief);
      reported = state.status;
    });
  }

  /** The engine that ran this job has crashed, and nothing else would end it. */
  function forget(id: string, problem: Problem) {
    const isTechnical = problem !== CANCELLED;
    const state: JobState = { id, site: '', labels: {}, status: 'failed', problem, isTechnical };
    channel.postMessage(state);
    report(state);
  }

  return {
    isBusy: () => runs.size > 0,
    run(command: EngineCommand): void {
      if ('task' in command) void (command.type === 'prove' ? prove : prepare)(command.task);
      else if (runs.has(command.id)) runs.get(command.id)?.[command.type]();
      else if (command.type === 'cancel') forget(command.id, CANCELLED);
      else if (!started.has(command.id)) forget(command.id, INTERRUPTED);
    },
  };
}
