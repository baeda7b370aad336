import { once } from 'node:events';
import { createServer, get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';

export type Tap = Awaited<ReturnType<typeof startTap>>;

/** Stands in front of a verifier, records all that it is sent, and can hold that back or spoil its answers. */
export async function startTap(verifier: string) {
  let received: Buffer[] = [];
  let open: Promise<unknown> = Promise.resolve();
  let sessions = 0;
  let spoil = (_frame: Buffer) => {};

  const server = createServer((request, response) => {
    received.push(Buffer.from(`${request.url} ${request.rawHeaders}`));
    get(`${verifier}${request.url}`, { headers: request.headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    }).on('error', () => response.destroy());
  });
  const sockets = new WebSocketServer({ server });
  sockets.on('connection', (prover, request) => {
    sessions += 1;
    received.push(Buffer.from(`${request.url} ${request.rawHeaders}`));
    const upstream = new WebSocket(`${verifier}${request.url}`, { origin: request.headers.origin });
    let queue: Promise<unknown> = new Promise((resolve) => upstream.on('open', resolve));
    const inOrder = (step: () => void) => {
      queue = queue.then(() => open).then(step);
    };
    prover.on('message', (data: Buffer) => {
      received.push(data);
      inOrder(() => upstream.send(data));
    });
    prover.on('close', () => inOrder(() => upstream.close()));
    upstream.on('message', (data: Buffer) => {
      spoil(data);
      prover.send(data);
    });
    upstream.on('close', () => prover.close());
    for (const socket of [prover, upstream]) socket.on('error', () => prover.terminate());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received: () => Buffer.concat(received),
    bytes: () => received.reduce((sum, { length }) => sum + length, 0),
    sessions: () => sessions,
    openSessions: () => sockets.clients.size,
    forget() {
      received = [];
    },
    /** Lets `change` rewrite each of the verifier's frames in place. */
    spoil(change: (frame: Buffer) => void) {
      spoil = change;
    },
    /** Holds the provers' messages back, until the returned function is called. */
    hold() {
      let release = () => {};
      open = new Promise<void>((resolve) => {
        release = resolve;
      });
      return release;
    },
    async close() {
      for (const client of sockets.clients) client.terminate();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
