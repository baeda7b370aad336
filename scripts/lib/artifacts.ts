import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, run, SetupError, which } from './run.ts';
import { WASM_TARGET, wasmBindgen, wasmToolchain } from './toolchain.ts';

export type Flavour = 'threads' | 'single';
export type Browser = 'chrome' | 'firefox';
export type Profile = 'dev' | 'release';

const targetDir = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');

// Without the link arguments the threaded build succeeds, but its memory is not shared.
const RUSTFLAGS: Record<Flavour, string[]> = {
  single: ['-Ctarget-feature=+simd128'],
  threads: [
    '-Ctarget-feature=+atomics,+bulk-memory,+simd128',
    ...[
      '--shared-memory',
      '--import-memory',
      '--max-memory=2147483648',
      '--export=__wasm_init_tls',
      '--export=__tls_size',
      '--export=__tls_align',
      '--export=__tls_base',
    ].map((argument) => `-Clink-arg=${argument}`),
  ],
};

/** Runs a cargo command on the WebAssembly crate, with the flags of one flavour. */
export async function cargoWasm(command: string, flavour: Flavour, extra: string[] = []) {
  const threads = flavour === 'threads';
  await run(
    'cargo',
    [
      ...[command, '-p', 'jurat-wasm', '--profile', 'wasm', '--target', WASM_TARGET],
      ...['--target-dir', join(targetDir, `wasm-${flavour}`)],
      ...(threads ? ['--features', 'threads', '-Zbuild-std=std,panic_abort'] : []),
      ...extra,
    ],
    {
      env: {
        ...(await wasmToolchain()),
        RUSTFLAGS: undefined,
        CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: RUSTFLAGS[flavour].join(' '),
        ...(threads && { RUSTC_BOOTSTRAP: '1' }),
      },
    },
  );
}

/** Builds the prover into extension/.wasm/FLAVOUR. */
export async function buildWasm(flavour: Flavour): Promise<void> {
  await cargoWasm('build', flavour);
  const built = join(targetDir, `wasm-${flavour}`, WASM_TARGET, 'wasm/jurat_wasm.wasm');
  const out = join(root, 'extension/.wasm', flavour);
  const manifest = join(out, 'package.json');
  if (existsSync(manifest) && statSync(manifest).mtimeMs > statSync(built).mtimeMs) return;

  await run(await wasmBindgen(), [built, out]);
  // The pool's workers import this folder as a package.
  writeFileSync(manifest, JSON.stringify({ type: 'module', main: 'jurat.js' }));
}

/** Where the unpacked extension is built. */
export function extensionPath(browser: Browser): string {
  return join(root, 'extension/.output', `${browser}-mv3`);
}

/** Builds the provers and the extension, and with `zip` also packs it for the stores. */
export async function buildExtension(browsers: Browser[], command: 'build' | 'zip' = 'build') {
  // The tools are installed first, so that the builds, each of which links on one core, can overlap.
  await wasmToolchain();
  await wasmBindgen();
  const flavours: Flavour[] = browsers.includes('chrome') ? ['threads', 'single'] : ['single'];
  await Promise.all(flavours.map(buildWasm));
  for (const browser of browsers) {
    await run('wxt', [command, '--browser', browser], { cwd: join(root, 'extension') });
  }
}

/** Builds the relying party's npm package. */
export function buildPackage(): Promise<void> {
  return run('npm', ['run', '--silent', 'build', '--workspace', 'jurat']);
}

/** Builds `jurat` and `jurat-verifier`. */
export async function buildPrograms(profile: Profile): Promise<void> {
  if (!which('cargo')) {
    throw new SetupError('Jurat needs Rust: install it from https://rustup.rs and run this again.');
  }
  await run('cargo', ['build', '--workspace', '--bins', '--profile', profile]);
}

/** Where a native program is built. `JURAT_BIN_DIR` names another folder. */
export function programPath(name: 'jurat' | 'jurat-verifier', profile: Profile = 'dev'): string {
  const folder = join(targetDir, profile === 'dev' ? 'debug' : profile);
  return join(process.env.JURAT_BIN_DIR ?? folder, name);
}
