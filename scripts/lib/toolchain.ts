// Finds or installs the tools that build WebAssembly.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { type Env, output, root, run, SetupError, which } from './run.ts';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const WASM_PACK_VERSION = '0.14.0';

/** Where tools are kept between runs. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'jurat');

const conda = which('micromamba', 'mamba', 'conda');
const condaCreate = (prefix: string) => ['create', '-qy', '-p', prefix, '-c', 'conda-forge'];

/** Whether a Rust has the target, and the standard library's source that the threaded build compiles. */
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

  if (conda) {
    const packages = ['rust=1.96', `rust-std-${WASM_TARGET}`, 'rust-src'];
    await run(conda, [...condaCreate(prefix), ...packages]).catch(warn);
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

/** Installs a crate's program under `prefix`. Unoptimised, it builds in half the time. */
function cargoInstall(crate: string, program: string, prefix: string): Promise<void> {
  const quickly = ['--debug', '--config', 'profile.dev.debug=false'];
  return run('cargo', ['install', crate, '--bin', program, '--root', prefix, ...quickly]);
}

/**
 * Installs wasm-pack, and the wasm-bindgen of the version in Cargo.lock that it calls. Returns the
 * variables that put both, and `wasmToolchain`, on PATH. So wasm-pack has nothing to download.
 */
export async function wasmPackToolchain(): Promise<Env> {
  const { PATH = process.env.PATH } = await wasmToolchain();

  const pack = join(cache, `wasm-pack-${WASM_PACK_VERSION}`);
  if (!existsSync(join(pack, 'bin/wasm-pack'))) {
    if (conda) await run(conda, [...condaCreate(pack), `wasm-pack=${WASM_PACK_VERSION}`]);
    else await cargoInstall(`wasm-pack@${WASM_PACK_VERSION}`, 'wasm-pack', pack);
  }
  // wasm-pack notes its last check for updates here. With an empty file, it makes none.
  writeFileSync(join(pack, 'bin/wasm-pack.stamp'), '');

  const lock = readFileSync(join(root, 'Cargo.lock'), 'utf8');
  const version = /name = "wasm-bindgen"\nversion = "(.*)"/.exec(lock)?.[1];
  const bindgen = join(cache, `wasm-bindgen-${version}`);
  if (!existsSync(join(bindgen, 'bin/wasm-bindgen'))) {
    await cargoInstall(`wasm-bindgen-cli@${version}`, 'wasm-bindgen', bindgen);
  }
  return { PATH: [join(pack, 'bin'), join(bindgen, 'bin'), PATH].join(delimiter) };
}

/** Gives the fuzzers' workspace the main lock file, so that they test the versions that ship. */
export function lockFuzzers(): void {
  copyFileSync(join(root, 'Cargo.lock'), join(root, 'fuzz/Cargo.lock'));
}
