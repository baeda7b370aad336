// npm run bench -- [--write] [PART]...
import type { SecureVersion } from 'node:tls';
import { buildExtension, buildPackage, buildPrograms } from '../../scripts/lib/artifacts.ts';
import { run } from '../../scripts/lib/run.ts';
import { baseline } from './baseline.ts';
import { checker } from './checker.ts';
import { batchBlocks, batches, garbledProofs, hiddenSites } from './options.ts';
import { pages, totals } from './pages.ts';
import { besidePeer, engines } from './peer.ts';
import { type Rig, startRig } from './rig.ts';
import { claimCost, paperSettings, requestSweep, responseSweep } from './sweeps.ts';

function on(version: SecureVersion, siteMs: number, part: (rig: Rig) => Promise<void>) {
  return async () => {
    const rig = await startRig(version, siteMs);
    await part(rig).finally(rig.close);
  };
}

const PARTS: Record<string, () => Promise<void>> = {
  peer: on('TLSv1.3', 50, besidePeer),
  engines: on('TLSv1.3', 50, engines),
  baseline: on('TLSv1.3', 50, baseline),
  requests: on('TLSv1.3', 50, requestSweep),
  responses: on('TLSv1.3', 50, responseSweep),
  pages: on('TLSv1.3', 50, pages),
  totals: on('TLSv1.3', 50, totals),
  claim: on('TLSv1.3', 50, claimCost),
  paper: on('TLSv1.2', 0, paperSettings),
  hidden: on('TLSv1.3', 50, hiddenSites),
  garbled: on('TLSv1.3', 0, garbledProofs),
  batch: on('TLSv1.3', 50, batches),
  'batch-blocks': batchBlocks,
  checker,
  blocks: () =>
    run('cargo', ['run', '--locked', '--release', '-p', 'jurat-mpc', '--example', 'costs']),
};

const named = process.argv.slice(2).filter((argument) => argument !== '--write');
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
const chosen = named.length ? named : Object.keys(PARTS);
if (chosen.some((name) => name !== 'checker')) await buildPrograms('release');
if (chosen.includes('checker')) await buildPackage();
if (chosen.some((name) => ['peer', 'baseline', 'pages'].includes(name))) {
  await buildExtension(['chrome', 'firefox'], 'release');
}
for (const name of chosen) await PARTS[name]?.();
