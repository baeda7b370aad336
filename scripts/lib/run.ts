import { spawn, spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The repository's top folder. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A failure that its message explains in full, so no stack is printed. */
export class SetupError extends Error {}

export type Env = Record<string, string | undefined>;

/** Runs a program with its output on the terminal, and rejects unless it succeeds. */
export function run(command: string, args: string[], options: { env?: Env; cwd?: string } = {}) {
  const path = [options.env?.PATH ?? process.env.PATH, join(root, 'node_modules/.bin')];
  const env = { ...process.env, ...options.env, PATH: path.join(delimiter) };
  return new Promise<void>((resolve, reject) => {
    spawn(command, args, { cwd: options.cwd ?? root, env, stdio: 'inherit' })
      .on('error', (error) => reject(new SetupError(`Cannot run ${command}: ${error.message}`)))
      .on('close', (status) =>
        status === 0 ? resolve() : reject(new SetupError(`Failed: ${command} ${args.join(' ')}`)),
      );
  });
}

/** What a program prints, or `undefined` if it is missing or fails. */
export function output(command: string, args: string[], env?: Env): string | undefined {
  const result = spawnSync(command, args, { encoding: 'utf8', env: { ...process.env, ...env } });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The full path of the first of these programs that exists. Bare names are looked up on PATH. */
export function which(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => (name.includes('/') ? [name] : folders.map((folder) => join(folder, name))))
    .find(isExecutable);
}

/** Announces a step, runs it, and says how long it took. */
export async function step<T>(title: string, work: () => Promise<T>): Promise<T> {
  console.log(`\n== ${title}`);
  const start = performance.now();
  const result = await work();
  console.log(`== ${title}: ${Math.round((performance.now() - start) / 1000)} s`);
  return result;
}

/** Runs a script's body, turning a `SetupError` into one line and exit status 1. */
export async function main(body: () => Promise<void>): Promise<void> {
  try {
    await body();
  } catch (error) {
    console.error(error instanceof SetupError ? `\n${error.message}` : error);
    process.exit(1);
  }
}
