// Where a click's value is found, for many kinds of page. The extension's own code and the prover's
// module run in a plain tab, as far as the review's preview.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium, expect, test } from '@playwright/test';
import { build, type Rolldown } from 'vite';
import { IN_DATA } from '../clicks/in-data.ts';
import { IN_PAGES } from '../clicks/in-pages.ts';
import { findChromium } from '../support/chromium.ts';

const SITE = 'https://site.example';
const HTML = 'text/html; charset=utf-8';
const inExtension = (path: string) =>
  fileURLToPath(new URL(`../../extension/${path}`, import.meta.url));

const typeOf = (text: string) =>
  text.startsWith('<?xml') ? 'text/xml' : text.startsWith('<') ? HTML : 'text/plain';

declare const trial: {
  load(url: string): Promise<unknown>;
  click(target: Element, sent: string[][], fact?: string): string[];
};

async function bundle(): Promise<string> {
  const wasm = inExtension('.wasm/single');
  const [built] = (await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias: { '#wasm-single': wasm, '#wasm-threads': wasm } },
    build: {
      write: false,
      minify: false,
      lib: { entry: inExtension('test/trial.ts'), name: 'trial', formats: ['iife'] },
    },
  })) as Rolldown.RolldownOutput[];
  return built?.output[0].code ?? '';
}

test('a click proves its own value, or asks, or is refused for the true reason', async () => {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage({ timezoneId: 'America/New_York', locale: 'en-US' });
  const module = readFileSync(inExtension('.wasm/single/jurat_bg.wasm'));
  await page.route('**/*', (route) =>
    route.fulfill(
      route.request().url().endsWith('.wasm')
        ? { contentType: 'application/wasm', body: module }
        : { contentType: HTML, body: '<!doctype html>' },
    ),
  );
  await page.goto(SITE);
  await page.addScriptTag({ content: await bundle() });
  await page.evaluate(() => trial.load('/jurat.wasm'));

  for (const { name, shown, sent, calls, click, fact, language = 'en', proves } of [
    ...IN_DATA,
    ...IN_PAGES,
  ]) {
    const document = `<!doctype html><html><body>${sent ?? (calls ? '<div id="app"></div>' : shown)}</body></html>`;
    const answers = Object.entries(calls ?? {}).map(([path, body]) =>
      typeof body === 'string'
        ? [SITE + path, typeOf(body), body]
        : [SITE + path, 'application/json', JSON.stringify(body)],
    );
    await page.evaluate(
      ([html = '', lang = '']) => {
        window.document.documentElement.lang = lang;
        window.document.body.setHTMLUnsafe(html);
      },
      [shown, language],
    );
    const found = await page
      .locator(click)
      .evaluate((target, { all, fact }) => trial.click(target, all, fact), {
        all: [[SITE, HTML, document], ...answers],
        fact,
      });
    expect.soft(found, name).toEqual(proves);
  }
  await browser.close();
});
