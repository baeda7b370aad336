// The recorder and the proof against what a site really receives and sends.
import { Readable } from 'node:stream';
import { setInterval } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Call } from '../../extension/src/page/calls.ts';
import type { Reply } from '../sites/http.ts';
import type { Sites } from '../sites/index.ts';
import { browserHeaders, shows, type Tab, testBoth } from '../support/either-browser.ts';
import { expect, provenRequests } from '../support/fixtures.ts';

/** One character a byte. */
const BODIES = {
  json: '{ "id": 12345678901234567890, "sum": 1.10 }',
  marked: '\xef\xbb\xbf{"name":"Zo\xc3\xab"}',
  latin: '<p>M\xfcller \x80</p>',
  xml: '<?xml version="1.0" encoding="ISO-8859-1"?><a>M\xfcller</a>',
};
const JSON_TYPE = 'application/json';
const LATIN_TYPE = 'text/html; charset=ISO-8859-1';

/** Each call: the page's code, and the type and the body of its answer. `url` is its own address. */
const CALLS: Record<string, [code: string, type: string, body: keyof typeof BODIES]> = {
  'fetch-latin': ['fetch(url)', LATIN_TYPE, 'latin'],
  'fetch-undeclared': ['fetch(url)', 'text/html', 'latin'],
  'fetch-script': ['fetch(url, { mode: "same-origin" })', 'text/javascript', 'json'],
  'fetch-untyped': ['fetch(url)', 'application/octet-stream', 'marked'],
  'fetch-moved': ['fetch("/moved?" + url)', JSON_TYPE, 'json'],
  'fetch-post': [
    'fetch(url, { method: "POST", body: "ë", headers: [["X-A", "1"], ["x-a", "2"]] })',
    JSON_TYPE,
    'json',
  ],
  'fetch-stream': [
    'fetch(url).then((it) => new Response(it.body).json()).then(expectSum)',
    JSON_TYPE,
    'json',
  ],
  'xhr-json': ['xhr("GET", url, { responseType: "json" }).then(expectSum)', JSON_TYPE, 'json'],
  'xhr-blob': ['xhr("GET", url, { responseType: "blob" })', JSON_TYPE, 'marked'],
  'xhr-buffer': ['xhr("GET", url, { responseType: "arraybuffer" })', LATIN_TYPE, 'latin'],
  'xhr-latin': ['xhr("GET", url)', LATIN_TYPE, 'latin'],
  'xhr-marked': ['xhr("GET", url)', JSON_TYPE, 'marked'],
  'xhr-xml': ['xhr("GET", url)', 'text/xml', 'xml'],
  'xhr-overridden': [
    'xhr("GET", url, { mime: "text/plain; charset=x-user-defined" })',
    'text/html',
    'latin',
  ],
  'xhr-gzip': ['xhr("GET", url)', 'text/javascript', 'json'],
  'xhr-moved': ['xhr("get", "/moved?" + url)', JSON_TYPE, 'json'],
  'xhr-sync': ['xhr("GET", url, { async: false })', JSON_TYPE, 'json'],
  'xhr-text': [
    'xhr("POST", url, { body: "ë", headers: [["X-A", "1"], ["x-a", "2"]] })',
    JSON_TYPE,
    'json',
  ],
  'xhr-form': ['xhr("POST", url, { body: new URLSearchParams("a=ë") })', JSON_TYPE, 'json'],
  'xhr-charset': [
    'xhr("PUT", url, { body: "ë", headers: [["Content-Type", "text/plain;charset=latin1"]] })',
    JSON_TYPE,
    'json',
  ],
  'xhr-sends-blob': [
    'xhr("POST", url, { body: new Blob(["{}"], { type: "application/json" }) })',
    JSON_TYPE,
    'json',
  ],
  'xhr-sends-bytes': [
    'xhr("POST", url, { body: new TextEncoder().encode("ë") })',
    JSON_TYPE,
    'json',
  ],
  'xhr-sends-xml': [
    'xhr("POST", url, { body: new DOMParser().parseFromString("<a/>", "text/xml") })',
    JSON_TYPE,
    'json',
  ],
};

const SCRIPT = `
  const xhr = (method, url, { body, headers = [], responseType, mime, async = true } = {}) =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.onreadystatechange = () => {
        if (request.readyState < 4) return;
        resolve(request.responseType === (responseType ?? '') && request.response);
        // A poller uses the object again at once.
        if (url.includes('latin')) request.open('GET', '/next');
      };
      request.open(method, url, async);
      if (responseType) request.responseType = responseType;
      if (mime) request.overrideMimeType(mime);
      for (const header of headers) request.setRequestHeader(...header);
      request.send(body);
    });
  const expectSum = ({ sum }) => { if (sum !== 1.1) throw new Error('The page got another answer.'); };`;

const PAGE = `<!doctype html><link rel="icon" href="data:,">
<style>body, p { margin: 0; font: 20px/50px sans-serif }</style>
<p id="holder">Zoe Miller</p><p id="tariff"></p>
<script>
  fetch('/tariff', { method: 'POST', body: '{}' }).then((it) => it.json())
    .then(({ tariff }) => { document.getElementById('tariff').textContent = tariff; });
</script>`;

const reply = (type: string, body: Reply['body'], headers = {}): Reply => ({
  status: 200,
  headers: { 'Content-Type': type, ...headers },
  body,
});

function mountSite(sites: Sites, endless: Readable): void {
  sites.mount('power', ({ url: { pathname, search } }) => {
    const hints = { 'Accept-CH': 'Sec-CH-UA-Full-Version-List, Sec-CH-UA-Arch, Sec-CH-UA-WoW64' };
    if (pathname === '/') return reply('text/html; charset=utf-8', PAGE, hints);
    if (pathname === '/tariff') return reply(JSON_TYPE, '{"tariff":"Evergreen"}');
    if (pathname === '/endless') return { ...reply('application/x-ndjson', ''), stream: endless };
    if (pathname === '/moved')
      return { ...reply('', '', { Location: search.slice(1) }), status: 302 };
    const [, type, body] = CALLS[pathname.slice(1)] ?? [];
    if (!type || !body) return undefined;
    const bytes = Buffer.from(BODIES[body], 'latin1');
    if (pathname.endsWith('gzip'))
      return reply(type, gzipSync(bytes), { 'Content-Encoding': 'gzip' });
    return reply(type, bytes);
  });
}

async function recorded(home: Tab): Promise<Call[]> {
  const texts = await home.evaluate(`chrome.tabs.query({ url: '*://*.power.example/*' })
    .then(([tab]) => chrome.scripting.executeScript({ target: { tabId: tab.id }, func: () => globalThis.juratCalls }))
    .then(([frame]) => frame.result)`);
  return (texts as string[]).map((text) => JSON.parse(text));
}

testBoth(
  'records calls exactly, and a proof sends the browser’s headers',
  async (browser, sites) => {
    const endless = Readable.from(setInterval(50, '{"tick":1}\n', { ref: false }));
    mountSite(sites, endless);
    await browser.agreeTo('power.example');
    const tab = await browser.newTab();
    const picking = () =>
      expect.poll(() => tab.evaluate('!!document.querySelector("html > div")')).toBe(true);
    await tab.goto(sites.url('power'));
    await browser.provePage(tab);
    await picking();
    sites.requests.length = 0;
    await tab.goto(sites.url('power', '/?again'));
    await shows(tab, 'Zoe MillerEvergreen');
    const visit = [...sites.requests];

    await browser.provePage(tab);
    await picking();
    await tab.mouse.click(20, 25);
    const window = await browser.windowAt('prove');
    await shows(window, 'Zoe Miller');
    await browser.press(window, 'value on the page');
    await tab.bringToFront();
    await picking();
    await tab.mouse.click(20, 75);
    await shows(window, 'Evergreen');
    for (const name of ['Review', 'Send it again', 'Make the proof'])
      await browser.press(window, name);
    await shows(window, 'Your proof is ready');
    expect(provenRequests(sites).map(browserHeaders)).toEqual(visit.map(browserHeaders));

    // A POST that is redirected may have become a GET, so it must not be recorded.
    const calls = Object.entries(CALLS).map(
      ([name, [code]]) => `await ((url) => ${code})('/${name}');`,
    );
    await tab.evaluate(`(async () => { ${SCRIPT}
    await xhr('POST', '/moved?/tariff', { body: 'pay' });
    await fetch('/moved?/tariff', { method: 'POST', body: 'pay' });
    ${calls.join('\n')} })()`);
    const paths = async () =>
      (await recorded(browser.home)).map(({ url }) => new URL(url).pathname);
    await expect
      .poll(async () => (await paths()).sort())
      .toEqual(['tariff', ...Object.keys(CALLS)].map((name) => `/${name}`).sort());
    const records = await recorded(browser.home);
    for (const [name, [, , body]] of Object.entries(CALLS)) {
      const call = records.find(({ url }) => url.endsWith(name));
      const received = sites.requests.find(({ url }) => url.pathname === `/${name}`);
      const names = ['content-type', 'x-a'].filter((header) => received?.headers[header]);
      expect.soft({ ...call, body: call?.body ?? '' }, name).toMatchObject({
        method: received?.method,
        headers: names.map((header) => [header, received?.headers[header]]),
        mode: received?.headers['sec-fetch-mode'],
        body: received?.body,
        content: BODIES[body],
      });
    }

    // A stream that the page cancels is closed, also through a pipe. Firefox does so at its next chunk.
    await tab.evaluate(`fetch('/endless').then(async ({ body }) => {
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    await reader.read();
    await reader.cancel();
  })`);
    await expect.poll(() => endless.destroyed).toBe(true);
  },
);
