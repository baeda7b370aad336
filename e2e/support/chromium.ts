import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import type { Browser as WebExtension } from 'wxt/browser';
import type { Settings } from '../../extension/src/storage/settings.ts';
import { extensionPath } from '../../scripts/lib/artifacts.ts';
import { SetupError, which } from '../../scripts/lib/run.ts';
import type { Sites } from '../sites/index.ts';

declare global {
  /** In functions that are evaluated inside the extension. */
  const chrome: typeof WebExtension;
}

/** `JURAT_CHROMIUM` names another program. */
export function findChromium(): string | undefined {
  const { JURAT_CHROMIUM: chosen } = process.env;
  if (chosen) return which(chosen);
  return which(
    ...['chromium', 'chromium-browser', '/Applications/Chromium.app/Contents/MacOS/Chromium'],
    ...['google-chrome', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  );
}

/** Copies the extension into a folder without cross-origin isolation, so it proves on one thread. */
export function unisolatedExtension(folder: string): string {
  const extension = join(folder, 'extension');
  cpSync(extensionPath('chrome'), extension, { recursive: true });
  const file = join(extension, 'manifest.json');
  const { cross_origin_embedder_policy: _, ...manifest } = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify(manifest));
  return extension;
}

interface Options {
  sites: Pick<Sites, 'ca' | 'spki' | 'hosts'>;
  verifier: string;
  headless?: boolean;
  extension?: string;
}

export type Chromium = Awaited<ReturnType<typeof launchChromium>>;

/** Starts Chromium in a new profile, with the built extension set up for the sample sites. */
export async function launchChromium({ sites, verifier, headless = true, ...options }: Options) {
  const executablePath = findChromium();
  if (!executablePath) throw new SetupError('Install Chromium, or name it in JURAT_CHROMIUM.');
  const profile = mkdtempSync(join(tmpdir(), 'jurat-chromium-'));
  const rules = sites.hosts.map((host) => `MAP ${host} 127.0.0.1`);
  const context = await chromium.launchPersistentContext(profile, {
    executablePath,
    headless,
    viewport: null,
    handleSIGINT: headless,
    chromiumSandbox: !headless && process.getuid?.() !== 0,
    ignoreDefaultArgs: ['--disable-extensions'],
    args: [
      ...['--enable-unsafe-extension-debugging', '--remote-debugging-port=0'],
      ...['--disable-background-networking', '--disable-component-update', '--disable-quic'],
      ...(headless ? ['--screen-info={1600x1000}', '--lang=en-US'] : []),
      `--host-resolver-rules=${rules.join(',')}`,
      `--ignore-certificate-errors-spki-list=${sites.spki}`,
    ],
  });
  const devtools = await context.browser()?.newBrowserCDPSession();
  if (!devtools) throw new SetupError('Chromium offers no debugging session.');

  const opened = context.waitForEvent('page');
  const path = options.extension ?? extensionPath('chrome');
  const { id } = await devtools.send('Extensions.loadUnpacked', { path });
  const url = (file: string) => `chrome-extension://${id}/${file}`;
  /** The first-run page. Scripts reach the extension's APIs through it. */
  const home = await opened;
  await home.getByRole('heading', { name: 'Welcome to Jurat' }).waitFor();

  const configure = (changes: Partial<Settings> = {}) =>
    home.evaluate((settings) => chrome.storage.local.set({ settings }), {
      verifier,
      extraRoots: sites.ca,
      ...changes,
    });
  await configure();

  return {
    context,
    devtools,
    id,
    url,
    home,
    profile,
    configure,

    /** Answers the browser's prompt for a site in advance: a headless one cannot show it. */
    async agreeTo(pattern: string) {
      const page = await context.newPage();
      await page.goto('chrome://extensions');
      await page.evaluate(
        `chrome.developerPrivate.addHostPermission(${JSON.stringify(id)}, ${JSON.stringify(pattern)})`,
      );
      await page.close();
    },

    /** Clicks the toolbar icon, and hands the real popup to `use`. */
    async withPopup(page: Page, use: (popup: Page) => Promise<unknown>) {
      await page.bringToFront();
      const { targetInfos } = await devtools.send('Target.getTargets', {
        filter: [{ type: 'tab' }],
      });
      const targetId = targetInfos.find((target) => target.url === page.url())?.targetId ?? '';
      await devtools.send('Extensions.triggerAction', { id, targetId });
      const isPopup = (target: string) => target === url('popup.html');
      const listed = async () => (await devtools.send('Target.getTargets')).targetInfos;
      while (!(await listed()).some((target) => isPopup(target.url))) await page.waitForTimeout(50);

      // Playwright sees a popup only if it was open when the connection was made.
      const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
      const second = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, {
        noDefaults: true,
      });
      try {
        const popup = second
          .contexts()[0]
          ?.pages()
          .find((known) => isPopup(known.url()));
        if (!popup) throw new Error('The popup closed before it could be used.');
        await use(popup);
      } finally {
        await second.close();
      }
    },

    /** Stops the background, as Chromium does after half a minute of quiet. */
    async stopServiceWorker() {
      const session = await context.newCDPSession(home);
      const stopped = new Promise<void>((resolve) => {
        session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
          if (versions.some(({ runningStatus }) => runningStatus === 'stopped')) resolve();
        });
      });
      await session.send('ServiceWorker.enable');
      await session.send('ServiceWorker.stopAllWorkers');
      await stopped;
      await session.detach();
    },

    async close() {
      await context.close();
      rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
