// Starts other people's programs, and stops them again.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { type Env, SetupError } from '../../scripts/lib/run.ts';

const START_MS = 120_000;

interface Options {
  env?: Env;
  cwd?: string;
}

/** Runs a program to its end, and returns what it printed. */
export async function command(
  [program = '', ...args]: string[],
  { env, cwd, input }: Options & { input?: string } = {},
): Promise<string> {
  const running = promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } });
  running.child.stdin?.end(input);
  const { stdout } = await running.catch((error) => {
    throw new SetupError(`${error.message}\n${error.stdout ?? ''}`);
  });
  return stdout;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Servers that stop together. */
export class Servers {
  private readonly children: ChildProcess[] = [];

  /** Starts a server, and waits until it listens on its port. */
  async start(port: number, [program = '', ...args]: string[], { env, cwd }: Options = {}) {
    // In a group of its own, so that its workers can be stopped with it.
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: true });
    this.children.push(child);
    let log = '';
    const keep = (text: unknown) => {
      log = (log + text).slice(-5000);
    };
    child.on('error', keep);
    for (const stream of [child.stdout, child.stderr]) stream.on('data', keep);
    for (const deadline = Date.now() + START_MS; !(await isListening(port)); await sleep(100)) {
      if (child.exitCode === null && Date.now() < deadline) continue;
      throw new SetupError(`${program} did not start:\n${log}`);
    }
  }

  stop(): void {
    for (const { pid, exitCode, signalCode } of this.children.splice(0)) {
      if (pid && exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
    }
  }
}
