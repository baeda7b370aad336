import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createSecureContext, type SecureContext, type TlsOptions } from 'node:tls';
import { bank, sampleAccount } from './bank.ts';
import { broker } from './broker.ts';
import { makeAuthority } from './ca.ts';
import { json, type Site, type SiteRequest } from './http.ts';
import { payroll } from './payroll.ts';
import { power } from './power.ts';

export const SITE_NAMES = [
  'bank',
  'savings',
  'broker',
  'payroll',
  'power',
  'lender',
  'bench',
] as const;
export type SiteName = (typeof SITE_NAMES)[number];
export type Sites = Awaited<ReturnType<typeof startSites>>;

async function readRequest(incoming: IncomingMessage): Promise<SiteRequest> {
  return {
    method: incoming.method ?? 'GET',
    url: new URL(incoming.url ?? '/', `https://${incoming.headers.host}`),
    headers: incoming.headers,
    body: await text(incoming),
    fromBrowser: incoming.headers['accept-encoding'] !== 'identity',
  };
}

/** Serves every sample site on one loopback port, over TLS 1.3, each with its own key, under a root made just now. */
export async function startSites() {
  const hosts = SITE_NAMES.map((name) => `${name}.example`);
  const { ca, issue } = await makeAuthority();
  const leaves = await Promise.all(hosts.map((host) => issue([host])));
  const contexts = new Map<unknown, SecureContext>(
    leaves.map((leaf, index) => [hosts[index], createSecureContext(leaf)]),
  );
  const handshakes: string[] = [];
  const tls: TlsOptions = {
    minVersion: 'TLSv1.3',
    SNICallback(host, done) {
      handshakes.push(host);
      done(null, contexts.get(host));
    },
  };
  const account = sampleAccount();
  const mounted = new Map<string, Site>([
    ['bank.example', bank(account)],
    ['savings.example', bank(account)],
    ['broker.example', broker()],
    ['payroll.example', payroll()],
    ['power.example', power()],
  ]);
  const requests: SiteRequest[] = [];
  let interceptor: Site | undefined;

  async function answer(incoming: IncomingMessage) {
    const request = await readRequest(incoming);
    requests.push(request);
    const reply = (await interceptor?.(request)) ?? mounted.get(request.url.hostname)?.(request);
    return (await reply) ?? json({ error: 'Not found.' }, 404);
  }

  const server = createServer(tls, async (incoming, outgoing) => {
    const reply = await answer(incoming).catch((error) => json({ error: String(error) }, 500));
    if (reply.stream) {
      return pipeline(reply.stream, outgoing.writeHead(reply.status, reply.headers), () => {});
    }
    const length = Buffer.byteLength(reply.body);
    const headers = { ...reply.headers, 'Cache-Control': 'no-store', 'Content-Length': length };
    outgoing.writeHead(reply.status, headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    ca,
    spki: leaves.map(({ spki }) => spki).join(),
    port,
    hosts,
    /** The bank's data, which a test may change. */
    account,
    /** Every request so far. */
    requests,
    /** The name in every TLS handshake so far. */
    handshakes,
    /** Makes a site fail every handshake from now on. */
    takeDown: (name: SiteName) => void contexts.delete(`${name}.example`),
    url: (name: SiteName, path = '') => `https://${name}.example:${port}${path}`,
    mount: (name: SiteName, site: Site) => void mounted.set(`${name}.example`, site),
    /** Lets a test answer, or delay, a request before the site does. */
    intercept(site: Site | undefined) {
      interceptor = site;
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
