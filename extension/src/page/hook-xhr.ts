// Records a page's XMLHttpRequests. The steps follow https://xhr.spec.whatwg.org/.
import type { Header } from '../shared/protocol.ts';
import { toByteString, undecode } from './bytes.ts';
import { hasBody, isData, mayHoldData, publish, type Sent, sentBy } from './record-call.ts';
import { MAX_RESPONSE_BYTES } from './recording.ts';

const CHARSET = /(;\s*charset=)"?([^";\s]*)"?/i;
const XML_ENCODING = /^<\?xml[^>]*encoding=["']([\w-]+)/;

// A page may later put classes of its own there.
const { Request, XMLHttpRequest } = globalThis;

/** What `open` and the calls after it have said. */
interface Opened {
  method: string;
  url: string;
  headers: Header[];
  sent?: Promise<Sent | undefined>;
}

const opened = new WeakMap<XMLHttpRequest, Opened>();
const overriddenTypes = new WeakMap<XMLHttpRequest, string>();
/** Those for which the page asked for JSON, and the browser is asked for bytes. */
const wantsJson = new WeakSet<XMLHttpRequest>();

/** Wraps a method, or one half of an accessor. `call` runs the browser's own. */
function wrap(
  name: keyof XMLHttpRequest,
  part: 'value' | 'get' | 'set',
  wrapper: (xhr: XMLHttpRequest, args: unknown[], call: (args: unknown[]) => unknown) => unknown,
): (xhr: XMLHttpRequest) => unknown {
  const descriptor = Object.getOwnPropertyDescriptor(XMLHttpRequest.prototype, name) ?? {};
  const original = descriptor[part];
  descriptor[part] = new Proxy(original, {
    apply: (_, xhr, args) => wrapper(xhr, args, (given) => Reflect.apply(original, xhr, given)),
  });
  Object.defineProperty(XMLHttpRequest.prototype, name, descriptor);
  return (xhr) => Reflect.apply(original, xhr, []);
}

/**
 * Parsing JSON rounds large numbers and keeps no bytes. So the browser is asked for bytes, and they are
 * parsed for the page as the browser would. Returns a reader of the browser's own `response`.
 */
function keepJsonBytes(): (xhr: XMLHttpRequest) => unknown {
  const { parse } = JSON;
  const parsed = new WeakMap<ArrayBuffer, unknown>();
  function jsonIn(bytes: ArrayBuffer): unknown {
    try {
      return parse(new TextDecoder().decode(bytes));
    } catch {
      return null;
    }
  }
  wrap('responseType', 'get', (xhr, _, call) => (wantsJson.has(xhr) ? 'json' : call([])));
  wrap('responseType', 'set', (xhr, [type], call) => {
    call([type === 'json' ? 'arraybuffer' : type]);
    if (type === 'json') wantsJson.add(xhr);
    // The browser ignores any other word.
    else if (/^(arraybuffer|blob|document|text|)$/.test(String(type))) wantsJson.delete(xhr);
  });
  return wrap('response', 'get', (xhr, _, call) => {
    const response = call([]) as ArrayBuffer | null;
    if (!wantsJson.has(xhr) || !response) return response;
    if (!parsed.has(response)) parsed.set(response, jsonIn(response));
    return parsed.get(response);
  });
}

const isHtml = ({ contentType }: Document) => contentType === 'text/html';

function markupOf(document: Document): string {
  if (!isHtml(document)) return new XMLSerializer().serializeToString(document);
  const doctype = document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : '';
  return doctype + (document.documentElement?.outerHTML ?? '');
}

/** A `Request` joins repeated headers, drops forbidden ones and implies a Content-Type, as `send` does. */
async function describe(xhr: XMLHttpRequest, { method, url, headers }: Opened, given: unknown) {
  const content = hasBody(method.toUpperCase()) ? given : undefined;
  const isDocument = content instanceof Document;
  const type = isDocument && isHtml(content) ? 'text/html' : 'application/xml';
  const body = isDocument ? markupOf(content) : (content as BodyInit | undefined);
  const credentials = xhr.withCredentials ? 'include' : 'same-origin';
  const request = new Request(url, { method, headers, body, credentials });

  const isText = typeof body === 'string' || body instanceof URLSearchParams;
  const own = new Headers(headers).get('Content-Type');
  if (own === null && isDocument) request.headers.set('Content-Type', `${type};charset=UTF-8`);
  // Text is always sent as UTF-8, and the header is made to say so.
  if (own !== null && isText && !/^utf-8$/i.test(CHARSET.exec(own)?.[2] ?? 'utf-8')) {
    request.headers.set('Content-Type', own.replace(CHARSET, '$1UTF-8'));
  }
  return sentBy(request);
}

/** The answer's bytes. All that the page could change is read before the first `await`. */
async function contentOf(xhr: XMLHttpRequest, response: unknown): Promise<string | undefined> {
  const type = xhr.getResponseHeader('Content-Type');
  if (!mayHoldData(type)) return undefined;
  const charsetIn = (it?: string | null) => CHARSET.exec(it ?? '')?.[2];
  const charset = charsetIn(overriddenTypes.get(xhr)) ?? charsetIn(type);

  if (typeof response === 'string') {
    if (response.length > MAX_RESPONSE_BYTES) return undefined;
    const isXml = xhr.responseType === '' && /xml/i.test(type ?? '');
    const declared = isXml ? XML_ENCODING.exec(response)?.[1] : undefined;
    const length = await new Promise<number | undefined>((resolve) => {
      xhr.addEventListener('load', ({ loaded }) => resolve(loaded), { once: true });
      // A page that opens it again at once may get no `load`.
      setTimeout(resolve);
    });
    return undecode(response, charset ?? declared, length);
  }
  // Only its tree is left, which is enough to find a value's place.
  if (response instanceof Document) return undecode(markupOf(response), response.characterSet);
  const size = response instanceof Blob ? response.size : (response as ArrayBuffer)?.byteLength;
  if (!size || size > MAX_RESPONSE_BYTES) return undefined;
  const bytes = new Uint8Array(
    response instanceof Blob ? await response.arrayBuffer() : (response as ArrayBuffer),
  );
  return isData(type, toByteString(bytes.subarray(0, 1024))) ? toByteString(bytes) : undefined;
}

async function record(xhr: XMLHttpRequest, request: Opened, response: unknown): Promise<void> {
  const { status, responseURL: url } = xhr;
  const lines = xhr.getAllResponseHeaders().matchAll(/^([^:]+): ?(.*)\r\n/gm);
  const responseHeaders = [...lines].map(([, name = '', value = '']): Header => [name, value]);
  const redirected = url !== request.url.replace(/#.*/s, '');
  const [sent, content] = await Promise.all([request.sent, contentOf(xhr, response)]);
  if (sent) publish(sent, { url, status, responseHeaders, redirected, content });
}

export function hookXhr(): void {
  const ownResponse = keepJsonBytes();
  /** Records a request if it has just ended. */
  function settle(xhr: XMLHttpRequest) {
    const request = opened.get(xhr);
    // A failed or aborted request is done too, with no status.
    if (xhr.readyState !== XMLHttpRequest.DONE || xhr.status === 0 || !request) return;
    opened.delete(xhr);
    record(xhr, request, ownResponse(xhr)).catch(() => {});
  }
  function onChange(this: XMLHttpRequest) {
    settle(this);
  }
  // The page's listener may run first, and reset the object or give its buffer away.
  const settleFirst: Parameters<typeof wrap>[2] = (xhr, args, call) => {
    settle(xhr);
    return call(args);
  };
  wrap('response', 'get', settleFirst);
  wrap('abort', 'value', settleFirst);

  // `open` and `send` can run the page's listeners before they return, so these take note first.
  wrap('open', 'value', (xhr, args, call) => {
    settle(xhr);
    // Unlike `new URL`, a link encodes its query in the page's charset, as `open` does.
    const link = document.createElementNS('http://www.w3.org/1999/xhtml', 'a') as HTMLAnchorElement;
    link.href = String(args[1]);
    const earlier = opened.get(xhr);
    opened.set(xhr, { method: String(args[0]), url: link.href, headers: [] });
    try {
      call(args);
    } catch (error) {
      if (earlier) opened.set(xhr, earlier);
      throw error;
    }
  });
  wrap('send', 'value', (xhr, args, call) => {
    const request = opened.get(xhr);
    if (request) {
      request.sent ??= describe(xhr, request, args[0]).catch(() => undefined);
      xhr.addEventListener('readystatechange', onChange);
    }
    call(args);
  });
  wrap('setRequestHeader', 'value', (xhr, args, call) => {
    call(args);
    opened.get(xhr)?.headers.push([String(args[0]), String(args[1])]);
  });
  wrap('overrideMimeType', 'value', (xhr, args, call) => {
    call(args);
    overriddenTypes.set(xhr, String(args[0]));
  });
}
