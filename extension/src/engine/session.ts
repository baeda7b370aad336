import { proxy, transfer } from 'comlink';
import type { Task } from '../shared/jobs.ts';
import { ProblemError, toProblem } from '../shared/problem.ts';
import type { Exchange, Plan, Progress } from '../shared/protocol.ts';
import type { EngineHost } from '../worker/prove.ts';
import { spawnWorker } from '../worker/spawn.ts';
import { Socket } from './socket.ts';

export interface SessionEvents {
  progress(progress: Progress): void;
  approve(): Promise<Plan>;
  confirm(exchanges: Exchange[]): Promise<void>;
}

function relayUrl(relay: string, site: string, port: number): string {
  return `${relay}/v1/relay?${new URLSearchParams({ host: site, port: String(port) })}`;
}

/** Runs one proof in a worker of its own, whose memory and secrets go when it ends. */
export async function runSession(task: Task, events: SessionEvents, cancelled: AbortSignal) {
  const finished = new AbortController();
  const signal = AbortSignal.any([cancelled, finished.signal]);
  const sockets: Socket[] = [];

  async function open(url: string, code: string, message: string): Promise<number> {
    const socket = await Socket.open(url, signal);
    // Of an Error, only the message would reach the worker.
    if (!socket) return Promise.reject(toProblem(new ProblemError(code, 'network', message)));
    return sockets.push(socket) - 1;
  }

  const host: EngineHost = {
    ...events,
    connect: () =>
      open(
        `${task.verifier.replace(/^http/, 'ws')}/v1/session`,
        'verifier_unreachable',
        `The verifier at ${task.verifier} did not take the connection. It may be off or busy. Check your connection and the address in Settings, then try again.`,
      ),
    dial: (site, port) =>
      open(
        relayUrl(task.relay ?? '', site, port),
        'relay_unreachable',
        `The relay at ${task.relay} does not answer. Check that “jurat relay” is running, or remove the relay in Settings.`,
      ),
    send: (id, bytes) => sockets[id]?.send(bytes),
    async receive(id) {
      const messages = (await sockets[id]?.receive()) ?? [];
      const buffers = messages.map(({ buffer }) => buffer);
      return transfer(messages, buffers);
    },
    close: (id) => sockets[id]?.close(),
  };

  try {
    const { worker, crashed } = await spawnWorker(signal);
    return await Promise.race([worker.prove(task.job, proxy(host)), crashed]);
  } catch (error) {
    const refusal = sockets.find((socket) => socket.refusal)?.refusal;
    throw refusal ? new ProblemError('site_unreachable', 'network', refusal) : error;
  } finally {
    finished.abort();
  }
}
