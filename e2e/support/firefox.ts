import { launch, type Page } from 'puppeteer-core';
import { extensionPath } from '../../scripts/lib/artifacts.ts';
import { SetupError, which } from '../../scripts/lib/run.ts';
import type { Sites } from '../sites/index.ts';

const ID = '{6a757261-7470-4f72-8f6f-66a1c0de7047}';
const UUID = '7a0e5c1e-4b6d-4c52-9d53-0c1f6a757261';

/** Puppeteer's own link to Firefox. It has no public call that reaches the browser's window. */
interface Bidi {
  connection: {
    send(
      method: string,
      parameters: object,
    ): Promise<{
      result: {
        type?: string;
        contexts?: { context: string }[];
        exceptionDetails?: { text: string };
      };
    }>;
  };
}

/** `JURAT_FIREFOX` names another program. */
export function findFirefox(): string {
  const usual = ['firefox-esr', 'firefox', '/Applications/Firefox.app/Contents/MacOS/firefox'];
  const found = process.env.JURAT_FIREFOX ?? which(...usual);
  if (!found) throw new SetupError('Install Firefox, or name it in JURAT_FIREFOX.');
  return found;
}

export type Firefox = Awaited<ReturnType<typeof launchFirefox>>;

/** Starts Firefox in a new profile, with the built extension set up for the sample sites. */
export async function launchFirefox(options: {
  sites: Pick<Sites, 'ca' | 'hosts'>;
  verifier: string;
}) {
  const { sites, verifier } = options;
  const browser = await launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    acceptInsecureCerts: true,
    defaultViewport: null,
    args: ['--remote-allow-system-access'],
    extraPrefsFirefox: {
      'extensions.webextensions.uuids': JSON.stringify({ [ID]: UUID }),
      'extensions.webextOptionalPermissionPrompts': false,
      'network.dns.localDomains': sites.hosts.join(),
      'network.proxy.type': 0,
      'devtools.jsonview.enabled': true,
    },
  });
  await browser.installExtension(extensionPath('firefox'));
  const url = (file: string) => `moz-extension://${UUID}/${file}`;

  /** Waits for a page whose address holds this text. Firefox reports no navigation of ours. */
  async function pageAt(address: string): Promise<Page> {
    for (const deadline = Date.now() + 45_000; Date.now() < deadline; ) {
      for (const page of await browser.pages()) {
        const href = await page.evaluate('location.href').catch(() => '');
        if (String(href).includes(address)) return page;
      }
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    throw new Error(`Firefox opened no page at ${address}.`);
  }

  const home = await pageAt(url('options.html'));
  await home.waitForSelector('h1');
  const settings = JSON.stringify({ verifier, extraRoots: sites.ca });
  await home.evaluate(`browser.storage.local.set({ settings: ${settings} })`);

  /** Runs a script in Firefox's own window, which holds the toolbar. */
  async function inBrowserWindow(expression: string) {
    const { connection } = browser as unknown as Bidi;
    const tree = await connection.send('browsingContext.getTree', { 'moz:scope': 'chrome' });
    const target = { context: tree.result.contexts?.[0]?.context };
    const { result } = await connection.send('script.evaluate', {
      expression,
      target,
      awaitPromise: true,
    });
    if (result.type === 'exception') throw new Error(result.exceptionDetails?.text);
  }

  /** Clicks the toolbar icon, and then a button of the real popup. */
  async function clickInPopup(page: Page, name: string) {
    await page.bringToFront();
    await inBrowserWindow(`{
      const { ExtensionParent } = ChromeUtils.importESModule('resource://gre/modules/ExtensionParent.sys.mjs');
      const { extension } = WebExtensionPolicy.getByID('${ID}');
      ExtensionParent.apiManager.global.browserActionFor(extension).triggerAction(window);
    }`);
    const find = `[...browser.extension.getViews({ type: 'popup' })[0]?.document.querySelectorAll('button') ?? []]
      .find((button) => button.textContent === ${JSON.stringify(name)})`;
    await home.waitForFunction(`Boolean(${find})`, { polling: 100 });
    await home.evaluate(`${find}.focus()`);
    // A real key press, since Firefox grants a permission only on the user's own input.
    await inBrowserWindow(`{
      const keyboard = Cc['@mozilla.org/text-input-processor;1'].createInstance(Ci.nsITextInputProcessor);
      document.querySelector('.webextension-popup-browser').focus();
      keyboard.beginInputTransactionForTests(window);
      const enter = new KeyboardEvent('', { key: 'Enter', code: 'Enter', keyCode: 13 });
      keyboard.keydown(enter);
      keyboard.keyup(enter);
    }`);
  }

  return { browser, home, url, pageAt, clickInPopup, close: () => browser.close() };
}
