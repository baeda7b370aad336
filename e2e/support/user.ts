import { readFile } from 'node:fs/promises';
import { expect, type Page } from '@playwright/test';
import type { SiteName, Sites } from '../sites/index.ts';
import type { Chromium } from './chromium.ts';

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const heading = (page: Page, name: string) => page.getByRole('heading', { name, level: 1 });

/** Clicks a button that closes its own window, which may be gone before the click is reported. */
export async function clickToClose(page: Page, name: string): Promise<void> {
  const closed = page.waitForEvent('close');
  await Promise.all([
    closed,
    button(page, name)
      .click()
      .catch(() => closed),
  ]);
}

/** Clicks a button that saves a file, and returns the file's text. */
export async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return (await readFile(await file.path(), 'utf8')).trim();
}

/** Asks as any page could, without the package, and returns the extension's reply. */
export function ask(page: Page, request: object) {
  return page.evaluate((request) => {
    const id = crypto.randomUUID();
    postMessage({ jurat: 1, type: 'request', id, ...request }, location.origin);
    return new Promise<{ attestation?: string; error?: { code: string } }>((resolve) => {
      addEventListener(
        'message',
        ({ data }) => data.id === id && data.type !== 'request' && resolve(data),
      );
    });
  }, request);
}

/** What a person does with the extension, step by step. */
export class User {
  constructor(
    readonly browser: Chromium,
    readonly sites: Sites,
  ) {}

  async visit(url: string): Promise<Page> {
    const page = await this.browser.context.newPage();
    await page.goto(url);
    return page;
  }

  async logIn(site: SiteName): Promise<Page> {
    await this.browser.agreeTo(`*://*.${site}.example/*`);
    const page = await this.visit(this.sites.url(site, '/login'));
    await button(page, 'Log in').click();
    await page.waitForURL((url) => url.pathname !== '/login');
    await expect(page.getByText('Loading…')).toBeHidden();
    return page;
  }

  /** The window that Jurat opens during `action`. */
  async windowFrom(action: () => Promise<unknown>): Promise<Page> {
    const [window] = await Promise.all([this.browser.context.waitForEvent('page'), action()]);
    await window.getByRole('heading', { level: 1 }).waitFor();
    return window;
  }

  provePage(page: Page): Promise<void> {
    return this.browser.withPopup(page, (popup) => clickToClose(popup, 'Prove this page'));
  }

  /** Allows the site, and reloads the page so that its calls are recorded. */
  async record(page: Page): Promise<void> {
    await this.provePage(page);
    // The picker starts only after the recorder has been registered.
    await page.getByText('Click the value you want to prove').waitFor();
    await page.reload();
  }

  async point(page: Page, selector: string): Promise<void> {
    await expect(page.getByRole('dialog', { name: 'Jurat' })).toHaveCSS('position', 'fixed');
    await page.locator(selector).click();
  }

  /** From the toolbar to Jurat's window, by a click on a value. */
  async pick(page: Page, selector: string): Promise<Page> {
    await this.provePage(page);
    return this.windowFrom(() => this.point(page, selector));
  }

  /** Logs in to the bank, and reviews a proof that shows the balance on its page. */
  async reviewBalance(): Promise<{ page: Page; window: Page }> {
    const page = await this.logIn('bank');
    const window = await this.pick(page, '#balance');
    await button(window, 'Review').click();
    await expect(button(window, 'Make the proof')).toBeEnabled();
    return { page, window };
  }

  /** From the review screen to the downloaded attestation. */
  async finish(window: Page): Promise<string> {
    await button(window, 'Make the proof').click();
    await this.succeeds(window);
    return download(window, 'Download proof');
  }

  async succeeds(window: Page): Promise<void> {
    await window.getByRole('heading', { name: /is ready|did not finish|has changed/ }).waitFor();
    expect(await window.getByRole('main').textContent()).toContain('Your proof is ready');
  }

  async letAsk(page: Page): Promise<void> {
    const { protocol, hostname } = new URL(page.url());
    await this.browser.agreeTo(`${protocol}//${hostname}/*`);
    await this.browser.withPopup(page, async (popup) => {
      await button(popup, 'Let this site ask for proofs').click();
      await popup.getByText('This site may ask you for proofs').waitFor();
      await popup.close();
    });
  }

  badge(): Promise<string> {
    return this.browser.home.evaluate(() => chrome.action.getBadgeText({}));
  }
}
