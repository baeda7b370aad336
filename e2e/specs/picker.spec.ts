// Where the picker reaches: frames, shadow trees and modal dialogs.
import { cookie, type Reply } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { browserHeaders, picture, shows, type Tab, testBoth } from '../support/either-browser.ts';
import { expect, provenRequests } from '../support/fixtures.ts';

const html = (body: string, cookies: string[] = []): Reply => ({
  status: 200,
  headers: { 'Content-Type': 'text/html; charset=utf-8', 'Set-Cookie': cookies },
  body: `<!doctype html><link rel="icon" href="data:,"><style>
    body, p { margin: 0; font: 20px/50px sans-serif }
    body > *:not(dialog, script) { display: block; width: 400px; height: 50px; padding: 0; border: 0 }
  </style><body>${body}`,
});

/** A portal whose values stand in rows of 50 pixels, the last two in frames. */
function mountPortal(sites: Sites): void {
  sites.mount('power', ({ url }) => {
    if (url.pathname === '/meter') return html('<p id="meter">Meter 4711</p>');
    return html(`<div id="open"></div><div id="closed"></div><input disabled value="Tariff Green">
      <iframe src="/meter"></iframe><iframe src="${sites.url('broker', '/enter')}"></iframe>
      <dialog style="inset: 0 auto auto 0; margin: 0; padding: 0; overflow: hidden; scale: 1">
        <p>Invoice 2026-12</p></dialog>
      <script>
        for (const mode of ['open', 'closed']) {
          document.getElementById(mode).attachShadow({ mode }).innerHTML = '<div>In ' + mode + ' root</div>';
        }
      </script>`);
  });
  sites.mount('broker', (request) => {
    if (request.url.pathname === '/enter') {
      return html('<script>location.replace("/depot")</script>', [
        'framed=yes; Secure; HttpOnly; SameSite=None; Partitioned',
      ]);
    }
    if (request.url.pathname === '/alone') return html('', ['alone=yes; Secure; SameSite=Lax']);
    return html(cookie(request, 'framed') ? '<p id="depot">Depot 8,250.75</p>' : 'Log in');
  });
}

const OVERLAY = `[...document.querySelectorAll('html > div, dialog > div')].at(-1)?.shadowRoot`;
const middleOf = (tab: Tab, selector: string) =>
  tab.evaluate(`(({ x, y, width, height }) => [x + width / 2, y + height / 2])(
    ${OVERLAY}.querySelector('${selector}').getBoundingClientRect())`) as Promise<[number, number]>;

testBoth('picks in shadow trees, dialogs and frames', async (browser, sites) => {
  mountPortal(sites);
  await browser.agreeTo('power.example');
  const tab = await browser.newTab();
  await tab.goto(sites.url('broker', '/alone'));
  await tab.goto(sites.url('power'));
  await expect.poll(() => sites.requests.at(-1)?.url.pathname).toBe('/depot');
  await browser.home.evaluate(`chrome.runtime.onMessage.addListener(({ picked }) => {
    if (picked) globalThis.picked = picked;
  })`);

  /** Waits for the bar, and until only so many frames are without a picker. */
  async function picking(closedFrames: number) {
    await tab.bringToFront();
    const state = `[!!${OVERLAY}, document.querySelectorAll('iframe[style*=none]').length]`;
    await expect.poll(() => tab.evaluate(state)).toEqual([true, closedFrames]);
  }
  const clickRow = (row: number) => tab.mouse.click(40, row * 50 + 25);
  async function expectPick(text: string, frame?: string) {
    const last = '[globalThis.picked?.text, globalThis.picked?.frame ?? "top"]';
    await expect.poll(() => browser.home.evaluate(last)).toEqual([text, frame ?? 'top']);
    await expect.poll(() => tab.evaluate(`!!${OVERLAY}`)).toBe(false);
    return browser.windowAt('prove');
  }
  async function pickAgain(closedFrames = 1) {
    await browser.press(await browser.windowAt('prove'), 'value on the page');
    await picking(closedFrames);
  }

  await browser.provePage(tab);
  await picking(1);
  for (const [row, text] of ['In open root', 'In closed root', 'Tariff Green'].entries()) {
    await clickRow(row);
    await expectPick(text);
    await pickAgain();
  }

  // The keys go through the shadow trees, and into the frame.
  for (let stop = 0; stop < 4; stop++) await tab.keyboard.press('ArrowDown');
  await tab.keyboard.press('Enter');
  await expect.poll(() => tab.evaluate('document.activeElement.localName')).toBe('iframe');
  for (const key of ['ArrowDown', 'Enter'] as const) await tab.keyboard.press(key);
  await shows(await expectPick('Meter 4711', sites.url('power', '/meter')), 'Meter 4711');

  // A dialog that opens later does not cover the bar either.
  await pickAgain();
  await tab.evaluate(`document.querySelector('dialog').showModal()`);
  await expect.poll(() => tab.evaluate(`!!document.querySelector('dialog > div')`)).toBe(true);
  await tab.mouse.move(40, 25);
  await picture(tab, 'picker-dialog');
  await tab.mouse.click(...(await middleOf(tab, 'button:last-child')));
  await expect.poll(() => tab.evaluate(`!!${OVERLAY}`)).toBe(false);
  await pickAgain();
  await clickRow(0);
  await (await expectPick('Invoice 2026-12')).close();
  await tab.evaluate(`document.querySelector('dialog').close()`);

  await browser.agreeTo('broker.example');
  await browser.provePage(tab);
  await picking(1);
  await clickRow(4);
  const question = await browser.windowAt('frame');
  await shows(question, 'That part of the page comes from broker.example');
  await picture(question, 'closed-frame');
  await browser.press(question, 'Allow broker.example').catch(() => {});
  await picking(0);
  for (const x of [30, 40]) await tab.mouse.move(x, 225);
  await picture(tab, 'picker-frame');
  await clickRow(4);
  const window = await expectPick('Depot 8,250.75', sites.url('broker', '/depot'));
  for (const name of ['Review', 'Make the proof']) await browser.press(window, name);
  await shows(window, 'Your proof is ready');
  const proven = provenRequests(sites).map(({ url, headers }) => [url.href, headers.cookie]);
  expect(proven).toEqual([[sites.url('broker', '/depot'), 'framed=yes']]);
  const [visit] = sites.requests.filter(({ url }) => url.pathname === '/depot');
  expect(provenRequests(sites).map(browserHeaders)).toEqual([browserHeaders(visit)]);
});
