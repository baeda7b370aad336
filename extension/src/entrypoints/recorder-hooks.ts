// Runs in the page's own world, since no extension API in Chrome shows a response's body.
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import type { Call } from '../page/calls.ts';
import { CALL_EVENT, MAX_RESPONSE_BYTES } from '../page/recording.ts';

const MAX_BODY_CHARACTERS = 64 << 10;

type Sent = Pick<Call, 'method' | 'url' | 'headers' | 'body' | 'withCookies' | 'sentAt'>;

const isText = (type: string | null) => /json(?!-seq|l)|html|xml|text\/plain/i.test(type ?? '');
const isSameOrigin = (url: string) => new URL(url).origin === location.origin;

function publish(call: Call): void {
  document.dispatchEvent(new CustomEvent(CALL_EVENT, { detail: JSON.stringify(call) }));
}

/** Reads a copy of a body, giving up on one that is too long or never ends. */
async function readText(message: Request | Response, limit: number): Promise<string | undefined> {
  const { body } = message;
  // A request is sent again from this text, so it has to be exact.
  const exact = message instanceof Request;
  if (!body) return '';
  const reader = body
    .pipeThrough(new TextDecoderStream('utf-8', { fatal: exact, ignoreBOM: true }))
    .getReader();
  let text = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    text += part.value;
    if (text.length > limit) return void reader.cancel().catch(() => {});
  }
  return text;
}

async function recordFetch(request: Request, answered: Promise<Response>): Promise<void> {
  const { method, url, credentials } = request;
  const sentAt = Date.now();
  const hasBody = method !== 'GET' && method !== 'HEAD';
  const sentBody = hasBody
    ? readText(request.clone(), MAX_BODY_CHARACTERS).catch(() => undefined)
    : undefined;
  const response = await answered;
  const copy = isText(response.headers.get('Content-Type')) ? response.clone() : undefined;
  const [body, text] = await Promise.all([sentBody, copy && readText(copy, MAX_RESPONSE_BYTES)]);
  if (hasBody && (body === undefined || response.redirected)) return;
  // A proof follows no redirect. The page's headers were meant for the origin that it named.
  if (new URL(response.url || url).origin !== new URL(url).origin) return;
  publish({
    method,
    url: response.url || url,
    headers: [...request.headers],
    body,
    withCookies: credentials === 'include' || (credentials === 'same-origin' && isSameOrigin(url)),
    sentAt,
    status: response.status,
    responseHeaders: [...response.headers],
    text,
  });
}

function hookFetch(): void {
  window.fetch = new Proxy(window.fetch, {
    async apply(original, self, args: Parameters<typeof fetch>) {
      const request = new Request(...args);
      const { promise, resolve, reject } = Promise.withResolvers<Response>();
      // It goes first, to copy each body before that is read. Its failures are not the page's.
      recordFetch(request, promise).catch(() => {});
      Reflect.apply(original, self, [request]).then(resolve, reject);
      return await promise;
    },
  });
}

function recordXhr(xhr: XMLHttpRequest, sent: Sent): void {
  let text: string | undefined;
  if (isText(xhr.getResponseHeader('Content-Type'))) {
    if (xhr.responseType === 'json') text = JSON.stringify(xhr.response);
    else if (xhr.responseType === '' || xhr.responseType === 'text') text = xhr.responseText;
  }
  const lines = xhr.getAllResponseHeaders().matchAll(/^([^:]+): ?(.*)\r\n/gm);
  publish({
    ...sent,
    status: xhr.status,
    responseHeaders: [...lines].map(([, name = '', value = '']) => [name, value]),
    text: text !== undefined && text.length <= MAX_RESPONSE_BYTES ? text : undefined,
  });
}

function hookXhr(): void {
  const opened = new WeakMap<XMLHttpRequest, Pick<Sent, 'method' | 'url' | 'headers'>>();
  const after = (
    name: 'open' | 'setRequestHeader' | 'send',
    observe: (xhr: XMLHttpRequest, args: unknown[]) => void,
  ) => {
    XMLHttpRequest.prototype[name] = new Proxy(XMLHttpRequest.prototype[name], {
      apply(original, xhr, args) {
        Reflect.apply(original, xhr, args);
        observe(xhr, args);
      },
    }) as never;
  };
  after('open', (xhr, [method, url]) => {
    const { href } = new URL(String(url), document.baseURI);
    opened.set(xhr, { method: String(method).toUpperCase(), url: href, headers: [] });
  });
  after('setRequestHeader', (xhr, [name, value]) => {
    opened.get(xhr)?.headers.push([String(name), String(value)]);
  });
  after('send', (xhr, [content]) => {
    const request = opened.get(xhr);
    const isForm = content instanceof URLSearchParams;
    if (!request || (content != null && typeof content !== 'string' && !isForm)) return;
    if (isForm && !request.headers.some(([name]) => /^content-type$/i.test(name))) {
      request.headers.push(['Content-Type', 'application/x-www-form-urlencoded;charset=UTF-8']);
    }
    const sent = {
      ...request,
      body: /^(GET|HEAD)$/.test(request.method) ? undefined : String(content ?? ''),
      withCookies: xhr.withCredentials || isSameOrigin(request.url),
      sentAt: Date.now(),
    };
    const loaded = () => opened.get(xhr) === request && recordXhr(xhr, sent);
    xhr.addEventListener('load', loaded, { once: true });
  });
}

export default defineUnlistedScript(() => {
  hookFetch();
  hookXhr();
});
