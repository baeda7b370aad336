import { transfer } from 'comlink';
import { ProblemError, toProblem } from '../shared/problem.ts';
import type { Network } from '../worker/host.ts';
import { Socket } from './socket.ts';

/** The sockets of one proof or probe. The signal closes them all. */
export function createSockets(peers: { verifier?: string; relay?: string }, signal: AbortSignal) {
  const { verifier = '', relay } = peers;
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

  /** To the prover, a site that the relay could not reach looks like one that hung up. */
  function explain(error: unknown): unknown {
    const refusal = sockets.find((socket) => socket.refusal)?.refusal;
    return refusal ? new ProblemError('site_unreachable', 'network', refusal) : error;
  }

  return { network, explain };
}
