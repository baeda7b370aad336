// The packed npm package, installed in a project outside this repository.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { build, createServer as createDevServer } from 'vite';
import { fixture, NOW } from '../../core-rs/bindings/node/test/sample.ts';
import { root } from '../../scripts/lib/run.ts';
import { BROWSERS, textOf, withTab } from '../support/plain-browsers.ts';

const text = (name: string) => JSON.stringify(fixture(name));

/** A program that is both JavaScript and TypeScript, and runs in Node and in a page. */
const PROGRAM = `
import { JuratError, verifyAttestation } from 'jurat';
import { requestProof } from 'jurat/page';

const keys = { jwks: ${text('jwks.json')}, now: new Date(${NOW * 1000}) };
const options = { ...keys, template: ${text('template.json')}, audience: 'https://lender.example' };
const { fields } = await verifyAttestation(${text('attestation.jws')}, { ...options, nonce: 'n-1' });
const code = await verifyAttestation(${text('attestation.jws')}, { ...options, nonce: 'n-2' })
  .catch((error) => error instanceof JuratError && error.code);
const opened = await verifyAttestation(${text('presentation.jws')}, { ...keys, template: null });
const said = [fields['$.owner.name']?.text, code, opened.fields['$.debt']?.text, typeof requestProof].join();
if (typeof document === 'undefined') console.log(said);
else document.body.textContent = said;
`;
const SAID = 'Zoë Müller,nonce_mismatch,-250.75,function';
const PAGE = '<!doctype html><meta charset="utf-8"><script type="module" src="/main.js"></script>';

let project: string;

const inProject = (program: string, args: string[]) =>
  execFileSync(program, args, { cwd: project, encoding: 'utf8' });
const installed = (path: string) => join(project, 'node_modules/jurat', path);

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), 'jurat-project-'));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(project, 'main.js'), PROGRAM);
  writeFileSync(join(project, 'index.html'), PAGE);
  // The package has been built, and `npm test` must not be made to install in its own tree.
  const folder = join(root, 'core-rs/bindings/node');
  const tarball = inProject('npm', ['pack', folder, '--ignore-scripts', '--silent']).trim();
  inProject('npm', ['install', '--offline', '--no-audit', '--prefix', project, `./${tarball}`]);
});

test.afterAll(() => rmSync(project, { recursive: true, force: true }));

function runsIn(browser: (typeof BROWSERS)[number], url: string): Promise<void> {
  return withTab(browser, async (page) => {
    await page.goto(url);
    await expect.poll(() => textOf(page, 'body')).toBe(SAID);
  });
}

/** Serves a folder's pages and scripts as they are, until `use` ends. */
async function serving(folder: string, use: (origin: string) => Promise<void>): Promise<void> {
  const server = createServer(async ({ url = '' }, response) => {
    const file = await readFile(join(folder, url)).catch(() => undefined);
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(file ? 200 : 404, { 'Content-Type': type }).end(file);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await use(`http://127.0.0.1:${port}`).finally(() => server.close());
}

test('it runs in Node, and brings no other package', () => {
  expect(inProject(process.execPath, ['main.js']).trim()).toBe(SAID);
  const packages = readdirSync(join(project, 'node_modules'));
  expect(packages.filter((name) => !name.startsWith('.'))).toEqual(['jurat']);
});

test('its declarations compile in a strict project', () => {
  const types = 'Claim, Fault, KeySource, Notice, Payload, Template, TypedField, Verification';
  writeFileSync(join(project, 'typed.ts'), `${PROGRAM}export type { ${types} } from 'jurat';`);
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--lib', 'es2023,dom'];
  expect(inProject(join(root, 'node_modules/.bin/tsc'), [...flags, 'typed.ts'])).toBe('');
});

test('jurat/page is one file with no imports', () => {
  const { exports } = JSON.parse(readFileSync(installed('package.json'), 'utf8'));
  const page = readFileSync(installed(exports['./page']), 'utf8');
  expect(page).toContain('function requestProof');
  expect(page).not.toMatch(/^(import|export .* from)\b|\bimport\(/m);
});

for (const browser of BROWSERS) {
  test(`it runs in ${browser} with no bundler`, async () => {
    const dist = '/node_modules/jurat/dist';
    const imports = { jurat: `${dist}/index.js`, 'jurat/page': `${dist}/request.js` };
    const map = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
    writeFileSync(join(project, 'mapped.html'), PAGE.replace('<script', `${map}<script`));
    await serving(project, (origin) => runsIn(browser, `${origin}/mapped.html`));
  });
}

test('it runs under Vite with no configuration, built and in development', async () => {
  await build({ root: project, logLevel: 'error' });
  await serving(join(project, 'dist'), (origin) => runsIn('Chromium', `${origin}/index.html`));

  const server = { host: '127.0.0.1', port: 0 };
  const vite = await createDevServer({ root: project, logLevel: 'error', server });
  await vite.listen();
  await runsIn('Chromium', vite.resolvedUrls?.local[0] ?? '').finally(() => vite.close());
});
