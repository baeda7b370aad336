// Both browsers with no extension, driven in one way.
import { type Browser, launch, type Page } from 'puppeteer-core';
import { findChromium } from './chromium.ts';
import { findFirefox } from './firefox.ts';

export const BROWSERS = ['Chromium', 'Firefox'] as const;

/** Opens a tab in a new browser, which closes when `use` ends. */
export async function withTab(
  name: (typeof BROWSERS)[number],
  use: (page: Page) => Promise<void>,
): Promise<void> {
  const browser: Browser = await launch(
    name === 'Firefox'
      ? {
          browser: 'firefox',
          executablePath: findFirefox(),
          extraPrefsFirefox: { 'network.proxy.type': 0 },
        }
      : { executablePath: findChromium(), args: ['--no-sandbox', '--disable-component-update'] },
  );
  try {
    await use(await browser.newPage());
  } finally {
    await browser.close();
  }
}

export function textOf(page: Page, selector: string): Promise<string | null> {
  return page.$eval(selector, (element) => element.textContent);
}
