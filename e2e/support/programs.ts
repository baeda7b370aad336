import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { type Profile, programPath } from '../../scripts/lib/artifacts.ts';
import type { Sites } from '../sites/index.ts';

type Reachable = Pick<Sites, 'ca' | 'hosts' | 'port'>;

/** Runs one of the native programs to its end, and returns what it printed. */
export async function execute(
  name: 'jurat' | 'jurat-verifier',
  args: string[],
  profile?: Profile,
): Promise<string> {
  return (await promisify(execFile)(programPath(name, profile), args)).stdout;
}

/** Starts a server, and waits for the line that gives its address. */
async function serve(program: string, args: string[]) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-20_000);
  });
  const exited = once(child, 'close');
  const [line] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(() => Promise.reject(new Error(`${program} did not start:\n${log}`))),
  ]);
  return {
    url: String(line).replace('listening on ', ''),
    pid: child.pid,
    log: () => log,
    async close() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

function siteFlags({ hosts, port }: Reachable): string[] {
  return hosts.flatMap((host) => [
    ...['--resolve', `${host}:${port}:127.0.0.1`],
    ...['--allow-site', `${host}:${port}`],
  ]);
}

export type Verifier = Awaited<ReturnType<typeof startVerifier>>;

/** Starts a verifier with a new key, which trusts the sample sites' root and may dial them. */
export async function startVerifier(
  sites: Reachable,
  options: { profile?: Profile; program?: string; args?: string[] } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), 'jurat-'));
  const caFile = join(folder, 'ca.pem');
  const dataDir = join(folder, 'data');
  writeFileSync(caFile, sites.ca);
  const server = await serve(options.program ?? programPath('jurat-verifier', options.profile), [
    ...[
      '--listen',
      '127.0.0.1:0',
      '--data-dir',
      dataDir,
      '--extra-ca',
      caFile,
      '--rate-limit',
      '0',
    ],
    ...siteFlags(sites),
    ...(options.args ?? []),
  ]);
  return {
    ...server,
    /** A scratch folder that goes with the verifier. */
    folder,
    caFile,
    dataDir,
    jwks: `${server.url}/.well-known/jwks.json`,
    close: () => server.close().then(() => rmSync(folder, { recursive: true, force: true })),
  };
}

export function startRelay(sites: Reachable) {
  return serve(programPath('jurat'), ['relay', '--listen', '127.0.0.1:0', ...siteFlags(sites)]);
}
