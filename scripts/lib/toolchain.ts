import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { type Env, output, root, run, SetupError, which } from './run.ts';

export const WASM_TARGET = 'wasm32-unknown-unknown';

/** Where tools are kept between runs. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'jurat');

/** The threaded build recompiles the standard library, so it needs its source too. */
function buildsWasm(env: Env): boolean {
  const sysroot = output('rustc', ['--print', 'sysroot'], env);
  const parts = [WASM_TARGET, 'src/rust/library'];
  return !!sysroot && parts.every((part) => existsSync(join(sysroot, 'lib/rustlib', part)));
}

/** Finds or installs a Rust that builds WebAssembly, and returns the variables that select it. */
export async function wasmToolchain(): Promise<Env> {
  if (buildsWasm({})) return {};

  const prefix = join(cache, 'toolchain');
  // Called by its full path, this cargo would still pick up the other rustc.
  const cached = { PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}` };
  if (buildsWasm(cached)) return cached;

  const conda = which('micromamba', 'mamba', 'conda');
  if (conda) {
    const packages = ['rust=1.96', `rust-std-${WASM_TARGET}`, 'rust-src'];
    await run(conda, ['create', '-qy', '-p', prefix, '-c', 'conda-forge', ...packages]).catch(warn);
    if (buildsWasm(cached)) return cached;
  }
  if (which('rustup')) {
    await run('rustup', ['component', 'add', 'rust-src', `rust-std-${WASM_TARGET}`]).catch(warn);
    if (buildsWasm({})) return {};
  }
  throw new SetupError(
    `The extension needs Rust with the ${WASM_TARGET} target and rust-src: install rustup (https://rustup.rs) or micromamba, and run this again.`,
  );
}

function warn(error: Error): void {
  console.warn(error.message);
}

/** Finds or builds the program that writes the module's JavaScript glue. */
export async function wasmBindgen(): Promise<string> {
  const source = join(root, 'scripts/bindgen');
  const files = ['Cargo.toml', 'src/main.rs'].map((file) => readFileSync(join(source, file)));
  const digest = createHash('sha256').update(Buffer.concat(files)).digest('hex');
  const prefix = join(cache, `bindgen-${digest.slice(0, 12)}`);
  const program = join(prefix, 'bin/jurat-bindgen');
  if (existsSync(program)) return program;

  // Unoptimised, it builds in half the time and still runs in seconds.
  await run('cargo', ['install', '--locked', '--debug', '--path', source, '--root', prefix]);
  return program;
}

/** Gives the fuzzers' workspace the main lock file, so that they test the versions that ship. */
export function lockFuzzers(): void {
  copyFileSync(join(root, 'Cargo.lock'), join(root, 'fuzz/Cargo.lock'));
}
