import { proxy } from 'comlink';
import type { Task } from '../shared/jobs.ts';
import type { Network } from '../worker/host.ts';
import type { SessionEvents } from '../worker/prove.ts';
import { spawnWorker } from '../worker/spawn.ts';
import { withSockets } from './sockets.ts';

/** Runs one proof in a worker of its own, whose memory and secrets go when it ends. */
export function runSession(task: Task, events: SessionEvents, cancelled: AbortSignal) {
  async function prove(network: Network, ended: AbortSignal) {
    const { worker, crashed } = await spawnWorker(ended);
    return Promise.race([worker.prove(task.job, proxy({ ...network, ...events })), crashed]);
  }
  return withSockets(task, prove, cancelled);
}
