import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer, type SecureVersion } from 'node:tls';
import { makeCredentials } from '../sites/ca.ts';
import { startVerifier } from '../support/programs.ts';
import { type Shape, startLink } from './link.ts';
import { fillingHeaders, type Workload } from './workload.ts';

/** Every run asks for a name of its own, so no prover has the site's TLS profile cached. */
const NAMES = Array.from({ length: 999 }, (_, i) => `r${String(i).padStart(3, '0')}.bench.example`);

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** A site that is `siteMs` away, and a verifier that may dial it. */
export async function startRig(version: SecureVersion, siteMs: number) {
  const credentials = await makeCredentials(['*.bench.example']);
  let current: Workload | undefined;
  const site = createServer({ ...credentials, minVersion: version, maxVersion: version });
  site.on('secureConnection', (socket) => {
    let request = '';
    socket.setNoDelay().on('error', () => {});
    socket.on('data', (bytes) => {
      request += bytes;
      if (!current || !request.endsWith('\r\n\r\n')) return;
      // A hidden site's Host is padded with spaces.
      if (request.replace(/ +\r\n/, '\r\n').length !== current.requestBytes) {
        throw new Error(`The request has ${request.length} bytes, not ${current.requestBytes}.`);
      }
      socket.end(current.response);
    });
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const { port } = site.address() as AddressInfo;
  const far = await startLink(port, { name: 'site', roundTripMs: siteMs });
  const sites = { ...credentials, hosts: NAMES, port: far.port };
  const verifier = await startVerifier(sites, { profile: 'release' });
  let runs = 0;

  return {
    sites,
    verifier,
    /** Makes the site answer with a workload, and returns the request for it. */
    stage(workload: Workload) {
      current = workload;
      const authority = `${NAMES[runs++ % NAMES.length]}:${far.port}`;
      const headers = fillingHeaders(authority, workload.requestBytes);
      return { method: 'GET', url: `https://${authority}/`, headers };
    },
    linkToVerifier: (shape: Shape) => startLink(Number(new URL(verifier.url).port), shape),
    async close() {
      far.close();
      await verifier.close();
      site.close();
    },
  };
}
