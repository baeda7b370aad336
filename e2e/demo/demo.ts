import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { join, relative } from 'node:path';
import { extensionPath, programPath } from '../../scripts/lib/artifacts.ts';
import { root, run, step } from '../../scripts/lib/run.ts';
import { type Sites, startSites } from '../sites/index.ts';
import { lender } from '../sites/lender.ts';
import { findChromium, launchChromium } from '../support/chromium.ts';
import { startVerifier, type Verifier } from '../support/programs.ts';

/** Logs in to the sample bank, and returns its session cookie. */
async function logIn({ ca, port }: Sites): Promise<string> {
  const headers = { Host: `bank.example:${port}` };
  const sent = request({ host: '127.0.0.1', port, ca, headers, method: 'POST', path: '/login' });
  const [response] = (await once(sent.end('user=zoe&password=sample'), 'response')) as [
    IncomingMessage,
  ];
  return response.resume().headers['set-cookie']?.[0]?.split(';')[0] ?? '';
}

async function proveAndVerify(sites: Sites, verifier: Verifier): Promise<void> {
  const file = join(verifier.folder, 'balance.jurat');
  const cookie = await logIn(sites);
  await step('Proving a name, and a balance of at least 10000', () =>
    run(programPath('jurat'), [
      ...['prove', sites.url('bank', '/api/account'), '-b', cookie, '--cacert', verifier.caFile],
      ...['--verifier', verifier.url, '--reveal', '$.owner.name', '--claim', '$.balance >= 10000'],
      ...['-o', file],
    ]),
  );
  await step('Verifying', () =>
    run(programPath('jurat'), ['verify', file, '--jwks', verifier.jwks]),
  );
}

function whyNoBrowser(): string | undefined {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) return 'There is no display';
  return findChromium() ? undefined : 'Neither Chromium nor Chrome was found';
}

async function browse(sites: Sites, verifier: Verifier): Promise<void> {
  const bank = new URL(sites.url('bank'));
  sites.mount('lender', lender({ origin: sites.url('lender'), verifier: verifier.url, bank }));
  const chromium = await launchChromium({ sites, verifier: verifier.url, headless: false });
  await chromium.home.reload();
  for (const name of ['lender', 'bank'] as const) {
    await (await chromium.context.newPage()).goto(sites.url(name));
  }
  const others = (['broker', 'payroll', 'power', 'lender'] as const).map((name) => sites.url(name));
  console.log(`
In the browser: log in to the bank, click Jurat (under the puzzle icon), and choose "Prove this page".
More sites: ${others.join('  ')}
Check a downloaded proof at ${verifier.url}/verify. Close the browser, or press Ctrl+C, to stop.`);
  await Promise.race([
    chromium.context.waitForEvent('close', { timeout: 0 }),
    once(process, 'SIGINT'),
  ]);
  await chromium.close();
}

/** Starts the sample sites and a verifier, and shows a proof on them. */
export async function demonstrate(): Promise<void> {
  const sites = await startSites();
  const verifier = await startVerifier(sites);
  try {
    await proveAndVerify(sites, verifier);
    const reason = whyNoBrowser();
    if (!reason) return await browse(sites, verifier);
    console.log(`
${reason}, so no browser is opened. To try the extension, run "npm start" on a desktop with
Chromium or Chrome. Or start ${relative(root, programPath('jurat-verifier'))}, and load ${relative(root, extensionPath('chrome'))}
at chrome://extensions (Developer mode, Load unpacked).`);
  } finally {
    await Promise.all([verifier.close(), sites.close()]);
  }
}
