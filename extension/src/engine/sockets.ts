import { transfer } from 'comlink';
import { ProblemError, toProblem } from '../shared/problem.ts';
import type { Network } from '../worker/host.ts';
import { Socket } from './socket.ts';

/** Runs one proof or probe with sockets of its own. They close, and its signal fires, when it ends. */
export async function withSockets<T>(
  { verifier = '', relay }: { verifier?: string; relay?: string },
  work: (network: Network, ended: AbortSignal) => Promise<T>,
  cancelled?: AbortSignal,
): Promise<T> {
  const finished = new AbortController();
  const signal = cancelled ? AbortSignal.any([cancelled, finished.signal]) : finished.signal;
  const sockets: Socket[] = [];

  async function open(url: string, code: string, message: string): Promise<number> {
    const socket = await Socket.open(url, signal);
    // Of an Error, only the message would reach the worker.
    if (!socket) return Promise.reject(toProblem(new ProblemError(code, 'network', message)));
    return sockets.push(socket) - 1;
  }

  const network: Network = {
    connect: () =>
      open(
        `${verifier.replace(/^http/, 'ws')}/v1/session`,
        'verifier_unreachable',
        `The verifier at ${verifier} did not take the connection. It may be off or busy. Check your connection and the address in Settings, then try again.`,
      ),
    dial: (host, port) =>
      open(
        `${relay}/v1/relay?${new URLSearchParams({ host, port: String(port) })}`,
        'relay_unreachable',
        `The relay at ${relay} does not answer. Check that it is running, and its address in Settings, under Advanced.`,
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
    return await work(network, signal);
  } catch (error) {
    // To the prover, a site that the relay could not reach looks like one that hung up.
    const refusal = sockets.find((socket) => socket.refusal)?.refusal;
    throw refusal ? new ProblemError('site_unreachable', 'network', refusal) : error;
  } finally {
    finished.abort();
  }
}
