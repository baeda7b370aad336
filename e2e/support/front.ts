// Puts servers that speak plain HTTP on loopback behind TLS, as a reverse proxy would.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createServer } from 'node:https';
import { type AddressInfo, connect, createServer as createPlainServer } from 'node:net';
import { pipeline } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { makeCredentials } from '../sites/ca.ts';

/** What a server answered to a browser, or to a proof. */
export interface Answer {
  method: string;
  isProof: boolean;
  url: string;
  contentType: string;
  body: string;
}

export type Front = Awaited<ReturnType<typeof startFront>>;

/** A loopback port that is free now, for a program that cannot choose one and say which. */
export async function freePort(): Promise<number> {
  const server = createPlainServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Serves these hosts on one port, each from the port that `route` gives it. */
export async function startFront(hosts: string[]) {
  const { ca, spki, cert, key } = await makeCredentials(hosts);
  const ports = new Map<string, number>();
  const portFor = ({ headers }: IncomingMessage) => ports.get(headers.host?.split(':')[0] ?? '');
  const answers: Answer[] = [];

  const server = createServer({ cert, key }, (incoming, outgoing) => {
    const { method = 'GET', url = '/' } = incoming;
    const port = portFor(incoming);
    if (!port) return void outgoing.writeHead(404).end();
    const headers = { ...incoming.headers, 'x-forwarded-proto': 'https' };
    const onward = request({ host: '127.0.0.1', port, method, path: url, headers, agent: false });
    onward.on('response', (reply) => {
      const { 'content-type': contentType = '', 'content-encoding': encoding } = reply.headers;
      // Only a proof asks for an answer that is not compressed.
      const isProof = incoming.headers['accept-encoding'] === 'identity';
      if (isProof || /html|json/.test(contentType)) {
        const chunks: Buffer[] = [];
        reply.on('data', (chunk) => chunks.push(chunk));
        reply.on('end', () => {
          const sent = Buffer.concat(chunks);
          const body = String(encoding === 'gzip' && sent.length ? gunzipSync(sent) : sent);
          if (body) answers.push({ method, url, contentType, body, isProof });
        });
      }
      const { connection: _, 'keep-alive': __, ...kept } = reply.headers;
      pipeline(reply, outgoing.writeHead(reply.statusCode ?? 502, kept), () => {});
    });
    onward.on('error', () => outgoing.destroy());
    outgoing.on('close', () => onward.destroy());
    incoming.pipe(onward);
  });
  server.on('upgrade', (incoming, socket, head) => {
    const port = portFor(incoming);
    if (!port) return void socket.destroy();
    const lines = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const onward = connect(port, '127.0.0.1');
    onward.write(`GET ${incoming.url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    onward.write(head);
    pipeline(socket, onward, socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    ca,
    spki,
    port,
    hosts,
    /** Every page, all JSON and every answer to a proof, in order. */
    answers,
    origin: (host: string) => `https://${host}:${port}`,
    route: (host: string, to: number) => void ports.set(host, to),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
