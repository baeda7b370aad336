// One user for Chromium and Firefox, so that a test of what browsers do differently is written once.
import type { Page } from '@playwright/test';
import type { Page as FirefoxPage } from 'puppeteer-core';
import type { SiteRequest } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { launchChromium } from './chromium.ts';
import { launchFirefox } from './firefox.ts';
import { expect, test } from './fixtures.ts';
import { clickToClose } from './user.ts';

/** What a page of either driver can do. */
export interface Tab {
  goto(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  evaluate(script: string): Promise<unknown>;
  bringToFront(): Promise<void>;
  screenshot(options: { path: `${string}.png` }): Promise<unknown>;
  close(): Promise<void>;
  mouse: Record<'click' | 'move', (x: number, y: number) => Promise<void>>;
  keyboard: {
    press(key: 'ArrowDown' | 'ArrowUp' | 'Enter' | 'Escape'): Promise<void>;
    type(text: string): Promise<void>;
  };
}

export interface Either {
  /** An extension page, in which `chrome` has the extension's APIs. */
  home: Tab;
  newTab(): Promise<Tab>;
  /** Makes the user say yes if the browser asks about this site. */
  agreeTo(site: string): Promise<void>;
  provePage(tab: Tab): Promise<void>;
  /** Waits for Jurat's window of a route. */
  windowAt(route: string): Promise<Tab>;
  /** Clicks the button or the label that holds a text. */
  press(window: Tab, name: string): Promise<void>;
  close(): Promise<void>;
}

type Reachable = Pick<Sites, 'ca' | 'spki' | 'hosts'>;

const control = (name: string) =>
  `//*[self::button[not(@disabled)] or self::label][contains(., "${name}")]`;

async function inChromium(sites: Reachable, verifier: string): Promise<Either> {
  const chromium = await launchChromium({ sites, verifier });
  const find = (route: string) =>
    chromium.context.pages().find((page) => page.url().includes(`app.html#${route}`));
  return {
    home: chromium.home,
    newTab: () => chromium.context.newPage(),
    agreeTo: (site) => chromium.agreeTo(`*://*.${site}/*`),
    provePage: (tab) =>
      chromium.withPopup(tab as Page, (popup) => clickToClose(popup, 'Prove this page')),
    async windowAt(route) {
      await expect.poll(() => !!find(route)).toBe(true);
      return find(route) as Page;
    },
    press: (window, name) => (window as Page).locator(control(name)).click(),
    close: chromium.close,
  };
}

async function inFirefox(sites: Reachable, verifier: string): Promise<Either> {
  const firefox = await launchFirefox({ sites, verifier });
  return {
    home: firefox.home,
    newTab: () => firefox.browser.newPage(),
    agreeTo: async () => {},
    provePage: (tab) => firefox.clickInPopup(tab as FirefoxPage, 'Prove this page'),
    windowAt: (route) => firefox.pageAt(firefox.url(`app.html#${route}`)),
    async press(window, name) {
      await window.bringToFront();
      await (
        await (window as FirefoxPage).waitForSelector(`::-p-xpath(${control(name)})`)
      )?.click();
    },
    close: firefox.close,
  };
}

export const LAUNCHERS = { Chromium: inChromium, Firefox: inFirefox };

export const useFastestMode = ({ home }: Either) =>
  home.evaluate(`chrome.storage.local.get('settings').then(({ settings }) =>
    chrome.storage.local.set({ settings: { ...settings, mode: 'proxy' } }))`);

/** Declares a test for each browser. Its proofs use the fastest mode. */
export function testBoth(title: string, body: (browser: Either, sites: Sites) => Promise<void>) {
  for (const [name, launch] of Object.entries(LAUNCHERS)) {
    test(`${name} ${title}`, async ({ sites, verifier }) => {
      const browser = await launch(sites, verifier.url);
      try {
        await useFastestMode(browser);
        await body(browser, sites);
      } finally {
        await browser.close();
      }
    });
  }
}

export const shows = (tab: Tab, text: string) =>
  expect.poll(() => tab.evaluate('document.body.textContent')).toContain(text);

/** The headers of a request that only a browser sets, and that a proof must send alike. */
export const browserHeaders = (request?: SiteRequest) =>
  Object.fromEntries(
    Object.entries(request?.headers ?? {}).filter(([name]) =>
      /^(sec-.*|origin|user-agent)$/.test(name),
    ),
  );

/** Saves a picture, if `JURAT_SCREENSHOTS` names a folder. */
export async function picture(tab: Tab, name: string): Promise<void> {
  const folder = process.env.JURAT_SCREENSHOTS;
  const [browser] = test.info().title.split(' ');
  if (folder) await tab.screenshot({ path: `${folder}/${name}-${browser}.png` });
}
