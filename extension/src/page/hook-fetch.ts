// Records a page's calls of `fetch`. The page gets the browser's own response.
import { isData, mayHoldData, publish, readBody, sentBy } from './record-call.ts';
import { MAX_RESPONSE_BYTES } from './recording.ts';

/** A page may cancel a body as soon as it has what it needs, a moment before the end arrives. */
const GRACE_MS = 200;

/**
 * Calls `onCancel` when the page cancels the body. A browser ends a download only when every copy of
 * it is cancelled, and tells no copy about the others. So the page reads through a stream of ours.
 */
function watchCancel(response: Response, onCancel: () => void): void {
  const real = (): ReadableStream => Reflect.get(Object.getPrototypeOf(response), 'body', response);
  // It is taken only at the first read, so that `json()` and `clone()` work until then.
  let reader: ReadableStreamDefaultReader | undefined;
  let watched: ReadableStream | undefined;
  const source: UnderlyingByteSource = {
    type: 'bytes',
    async pull(controller) {
      reader ??= real().getReader();
      const { done, value } = await reader.read();
      if (!done) return controller.enqueue(value);
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel(reason) {
      onCancel();
      (reader ?? real()).cancel(reason).catch(() => {});
    },
  };
  const get = () => {
    if (!watched && real().locked) return real();
    watched ??= new ReadableStream(source);
    return watched;
  };
  Object.defineProperty(response, 'body', { get, configurable: true });
}

/** Reads a copy of the answer, unless it is no data, is too long, or the page gives it up. */
async function contentOf(response: Response): Promise<string | undefined> {
  const type = response.headers.get('Content-Type');
  if (!response.body || !mayHoldData(type)) return undefined;
  const { body } = response.clone();
  const stop = new AbortController();
  watchCancel(response, () => setTimeout(() => stop.abort(), GRACE_MS));
  let isKnown = false;
  const wanted = (soFar: string) => {
    isKnown ||= isData(type, soFar);
    return isKnown && soFar.length <= MAX_RESPONSE_BYTES;
  };
  return readBody(body, wanted, stop.signal);
}

async function record(request: Request, answer: Promise<Response>): Promise<void> {
  const [sent, content] = await Promise.all([sentBy(request), answer.then(contentOf)]);
  const { url, status, headers, redirected } = await answer;
  publish(sent, { url, status, responseHeaders: [...headers], redirected, content });
}

export function hookFetch(): void {
  // A page may later put a class of its own there.
  const { Request } = window;
  window.fetch = new Proxy(window.fetch, {
    async apply(original, self, args: Parameters<typeof fetch>) {
      const request = new Request(...args);
      const { promise, resolve, reject } = Promise.withResolvers<Response>();
      // It goes first, to copy each body before that is read. Its failures are not the page's.
      record(request, promise).catch(() => {});
      Reflect.apply(original, self, [request]).then(resolve, reject);
      return await promise;
    },
  });
}
