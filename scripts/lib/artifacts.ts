// Builds what Jurat ships: the programs, the npm package and the extension.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { zipExtension, zipSources } from './archives.ts';
import { type Env, output, root, run, SetupError, which } from './run.ts';
import { WASM_TARGET, wasmPackToolchain, wasmToolchain } from './toolchain.ts';

/** The extension's module is built twice, since Firefox gives extensions no shared memory. */
type Flavour = 'threads' | 'single';
export type Browser = 'chrome' | 'firefox';
export type Profile = 'dev' | 'release';

export const targetDir = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');

/** The profile strips the module, but wasm-bindgen needs to know which features it may use. */
const KEEP_FEATURES = '-Clink-arg=--keep-section=target_features';
const RUSTFLAGS: Record<Flavour, string[]> = {
  single: ['-Ctarget-feature=+simd128', KEEP_FEATURES],
  threads: [
    '-Ctarget-feature=+atomics,+bulk-memory,+simd128',
    KEEP_FEATURES,
    // Without these the build succeeds, but its memory is not shared.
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

const PACKAGE = join(root, 'core-rs/bindings/node');
/** The most memory that a check can take, whatever its input. */
const CHECKER_MEMORY = 1 << 30;
const WITH_CHECKER = ['--features', 'jurat-verifier/browser-checker'];

const WASM_PROFILES: Record<Profile, string> = { dev: 'wasm-dev', release: 'wasm' };

/**
 * Flags that keep this machine's folders out of a module's panic messages, so that any machine
 * builds the same bytes. Cargo already names the workspace's own files by relative paths.
 */
async function withoutLocalPaths(env: Env): Promise<string[]> {
  // A registry's folder is named after its address, and exists only after the first download.
  await run('cargo', ['fetch', '--locked', '--target', WASM_TARGET], { env });
  const registries = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry/src');
  const crates = existsSync(registries) ? readdirSync(registries) : [];
  const library = join(output('rustc', ['--print', 'sysroot'], env) ?? '', 'lib/rustlib/src/rust');
  return [...crates.map((name) => `${join(registries, name)}=/crates`), `${library}=/rust`].map(
    (mapping) => `--remap-path-prefix=${mapping}`,
  );
}

/** The variable that gives rustc these flags. It replaces the user's, and allows spaces in a path. */
const rustFlags = (flags: string[]): Env => ({ CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') });

/** Builds the extension's module and its JavaScript into extension/.wasm/FLAVOUR. */
async function buildWasm(flavour: Flavour, profile: Profile, toolchain: Env): Promise<void> {
  const threads = flavour === 'threads';
  const remaps = profile === 'release' ? await withoutLocalPaths(toolchain) : [];
  const out = join(root, 'extension/.wasm', flavour);
  // Whatever an earlier build left here could end up in the extension.
  rmSync(out, { recursive: true, force: true });
  const pack = ['build', '--mode', 'no-install', '--no-opt', '--target', 'web'];
  const what = ['--profile', WASM_PROFILES[profile], '--out-dir', out, '--out-name', 'jurat'];
  const cargo = threads ? ['--features', 'threads', '-Zbuild-std=std,panic_abort'] : [];
  await run('wasm-pack', [...pack, ...what, 'core-rs/bindings/wasm', '--', '--locked', ...cargo], {
    env: {
      ...toolchain,
      ...rustFlags([...RUSTFLAGS[flavour], ...remaps]),
      CARGO_TARGET_DIR: join(targetDir, `wasm-${flavour}`),
      ...(threads && { RUSTC_BOOTSTRAP: '1' }),
    },
  });
}

/** Runs Clippy on the two crates whose code is compiled only for WebAssembly. */
export async function lintBindings(): Promise<void> {
  const denyWarnings = ['--', '-D', 'warnings'];
  const what = ['-p', 'jurat-wasm', '--profile', WASM_PROFILES.dev, '--target', WASM_TARGET];
  const where = ['--target-dir', join(targetDir, 'wasm-single')];
  await run('cargo', ['clippy', '--locked', ...what, ...where, ...denyWarnings], {
    env: { ...(await wasmToolchain()), ...rustFlags(RUSTFLAGS.single) },
  });
  await cargoChecker('clippy', denyWarnings);
}

/** Where the unpacked extension is built. */
export function extensionPath(browser: Browser): string {
  return join(root, 'extension/.output', `${browser}-mv3`);
}

/** Builds the extension with its modules. `zip` also packs it and its sources for the stores. */
export async function buildExtension(
  browsers: Browser[],
  profile: Profile,
  command: 'build' | 'zip' = 'build',
) {
  const toolchain = await wasmPackToolchain();
  const flavours: Flavour[] = browsers.includes('chrome') ? ['threads', 'single'] : ['single'];
  // Each build links on one core, so they run at the same time.
  await Promise.all(flavours.map((flavour) => buildWasm(flavour, profile, toolchain)));
  for (const browser of browsers) {
    await run('wxt', ['build', '--browser', browser], { cwd: join(root, 'extension') });
    if (command !== 'zip') continue;
    // A verifier offers the zips that lie beside it to whoever opens a link without the extension.
    const offered = join(targetDir, 'release', `jurat-${browser}.zip`);
    cpSync(await zipExtension(browser, extensionPath(browser)), offered);
  }
  if (command === 'zip') await zipSources();
}

/** Runs a cargo command on the checker's crate. Tests use the same build that ships. */
async function cargoChecker(command: string, extra: string[]): Promise<void> {
  const where = ['--target', WASM_TARGET, '--target-dir', join(targetDir, 'wasm-checker')];
  await run(
    'cargo',
    [command, '--locked', '-p', 'jurat-checker', '--profile', 'checker', ...where, ...extra],
    { env: { ...(await wasmToolchain()), RUSTFLAGS: undefined } },
  );
}

/**
 * Builds the checker's module into a JavaScript file. As base64 in a script, it loads in one way in
 * Node, in browsers and under every bundler.
 */
async function buildChecker(): Promise<void> {
  const limit = `-Clink-arg=--max-memory=${CHECKER_MEMORY}`;
  // The linker otherwise pads every index and address to five bytes.
  const compact = '-Clink-arg=--compress-relocations';
  // With both crate types in its manifest, cargo would skip link-time optimisation.
  await cargoChecker('rustc', ['--crate-type', 'cdylib', '--', limit, compact]);
  const built = join(targetDir, 'wasm-checker', WASM_TARGET, 'checker/jurat_checker.wasm');
  const text = [
    '// The WebAssembly module of core-rs/bindings/checker. The build writes this file.',
    '/** @type {string} */',
    `export const base64 = '${readFileSync(built, 'base64')}';\n`,
  ].join('\n');
  const file = join(PACKAGE, 'src/wasm.js');
  // The verifier embeds the file, and would be compiled again if it were only touched.
  if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text);
}

/** Builds the relying party's npm package. */
export async function buildPackage(): Promise<void> {
  await buildChecker();
  const dist = join(PACKAGE, 'dist');
  rmSync(dist, { recursive: true, force: true });
  await run('tsc', ['-p', join(PACKAGE, 'tsconfig.build.json')]);
  for (const name of ['LICENSE-MIT', 'LICENSE-APACHE']) cpSync(join(root, name), join(dist, name));
}

/** Builds `jurat`, and a `jurat-verifier` whose /verify page has the checker's module. */
export async function buildPrograms(profile: Profile): Promise<void> {
  if (!which('cargo')) {
    throw new SetupError('Jurat needs Rust: install it from https://rustup.rs and run this again.');
  }
  await buildChecker();
  const what = ['--workspace', '--bins', ...WITH_CHECKER];
  await run('cargo', ['build', '--locked', ...what, '--profile', profile]);
}

/** The verifier as cargo alone builds it, with no module. The browser tests run it too. */
export const PLAIN_VERIFIER = join(targetDir, 'debug/jurat-verifier-plain');

/** Builds the programs for the browser tests, with both kinds of verifier. */
export async function buildTestPrograms(): Promise<void> {
  await buildChecker();
  // Asking for the examples turns on the same features as `cargo test`, which saves a second build.
  const build = ['build', '--locked', '--workspace', '--bins', '--examples'];
  await run('cargo', build);
  cpSync(join(targetDir, 'debug/jurat-verifier'), PLAIN_VERIFIER);
  await run('cargo', [...build, ...WITH_CHECKER]);
}

/** Where a native program is built. `JURAT_BIN_DIR` names another folder. */
export function programPath(name: 'jurat' | 'jurat-verifier', profile: Profile = 'dev'): string {
  const folder = join(targetDir, profile === 'dev' ? 'debug' : profile);
  return join(process.env.JURAT_BIN_DIR ?? folder, name);
}
