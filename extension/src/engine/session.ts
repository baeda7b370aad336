import { proxy } from 'comlink';
import type { Task } from '../shared/jobs.ts';
import type { SessionEvents } from '../worker/prove.ts';
import { spawnWorker } from '../worker/spawn.ts';
import { createSockets } from './sockets.ts';

/** Runs one proof in a worker of its own, whose memory and secrets go when it ends. */
export async function runSession(task: Task, events: SessionEvents, cancelled: AbortSignal) {
  const finished = new AbortController();
  const signal = AbortSignal.any([cancelled, finished.signal]);
  const { network, explain } = createSockets(task, signal);
  try {
    const { worker, crashed } = await spawnWorker(signal);
    return await Promise.race([worker.prove(task.job, proxy({ ...network, ...events })), crashed]);
  } catch (error) {
    throw explain(error);
  } finally {
    finished.abort();
  }
}
