import { test as base } from '@playwright/test';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import type { Payload } from '../../extension/src/shared/protocol.ts';
import { type Sites, startSites } from '../sites/index.ts';
import { lender } from '../sites/lender.ts';
import { type Chromium, launchChromium } from './chromium.ts';
import { startVerifier, type Verifier } from './programs.ts';
import { startTap, type Tap } from './tap.ts';
import { User } from './user.ts';

interface Fixtures {
  sites: Sites;
  verifier: Verifier;
  /** The extension and the lender reach the verifier through it. */
  tap: Tap;
  chromium: Chromium;
  user: User;
  /** Checks an attestation with `jose` alone, and returns its payload. */
  check(attestation: string): Promise<Payload>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async sites({}, use) {
    const sites = await startSites();
    await use(sites);
    await sites.close();
  },
  async verifier({ sites }, use, info) {
    const verifier = await startVerifier(sites);
    await use(verifier);
    if (info.status !== 'passed') console.log(`The verifier logged:\n${verifier.log()}`);
    await verifier.close();
  },
  async tap({ sites, verifier }, use) {
    const tap = await startTap(verifier.url);
    const bank = new URL(sites.url('bank'));
    sites.mount('lender', lender({ origin: sites.url('lender'), verifier: tap.url, bank }));
    await use(tap);
    await tap.close();
  },
  async chromium({ sites, tap }, use, info) {
    const chromium = await launchChromium({ sites, verifier: tap.url });
    chromium.context.setDefaultTimeout(info.project.use.actionTimeout ?? 0);
    await use(chromium);
    for (const page of info.status === 'passed' ? [] : chromium.context.pages()) {
      if (page.url().includes('app.html')) console.log(await page.locator('body').ariaSnapshot());
    }
    await chromium.close();
  },
  user: ({ chromium, sites }, use) => use(new User(chromium, sites)),
  async check({ verifier }, use) {
    const keys = createRemoteJWKSet(new URL(verifier.jwks));
    const options = { algorithms: ['ES256'], typ: 'jurat+jwt', issuer: verifier.url };
    await use(async (token) => (await jwtVerify<Payload>(token, keys, options)).payload);
  },
});

export { expect } from '@playwright/test';

/** The requests that came from a proof, not from the browser. */
export const provenRequests = (sites: Sites) =>
  sites.requests.filter(({ fromBrowser }) => !fromBrowser);
