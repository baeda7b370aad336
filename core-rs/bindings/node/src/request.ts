// Asks the Jurat extension for a proof. This module imports nothing, so a page can load it as it is.

const FAULTS = ['user', 'site', 'verifier', 'network'] as const;

/** Why `requestProof` got no proof. Its message is written to be shown to the user. */
export class ProofRequestError extends Error {
  override name = 'ProofRequestError';
  /** A stable name for the cause, such as `declined`. */
  code: string;
  /** Whose side the error is on. */
  fault: (typeof FAULTS)[number];

  /** Private to Jurat. */
  constructor(code: string, message: string, fault?: unknown) {
    super(message);
    this.code = code;
    this.fault = FAULTS.find((known) => known === fault) ?? 'user';
  }
}

/** What to prove: a template with a nonce from your server, or the link of a `/v1/requests` entry. */
export type ProofRequest = (
  | { verifier: string | URL; template: object; parameters?: Record<string, string>; nonce: string }
  | { request: string | URL }
) & {
  /** Withdraws the request, and closes the extension's window. */
  signal?: AbortSignal;
};

const PONG_WITHIN_MS = 1000;
const PING_EVERY_MS = 200;
const MISSING =
  'Install Jurat, or, if it is installed, click its toolbar icon and choose "Let this site ask for proofs". Then try again.';

/**
 * Asks the user for a proof, and resolves to the attestation. The page is in the user's hands, so send
 * the result to your server and check it there with `verifyAttestation`. It rejects with a
 * `ProofRequestError`, or with the reason of the `signal`.
 *
 * @example
 * const attestation = await requestProof({ verifier: 'https://verifier.example', template, nonce });
 * await fetch('/apply', { method: 'POST', body: attestation });
 */
export async function requestProof(options: ProofRequest): Promise<string> {
  const { signal } = options;
  signal?.throwIfAborted();
  const request = describe(options);
  const id = crypto.getRandomValues(new Uint32Array(4)).join('-');
  const post = (type: string, content = {}) =>
    window.postMessage({ jurat: 1, type, id, ...content }, window.location.origin);

  const done = new AbortController();
  let isAsked = false;
  // The extension's script may start after the page's, so one ping is not enough.
  const pings = setInterval(() => post('ping'), PING_EVERY_MS);
  let deadline: ReturnType<typeof setTimeout> | undefined;
  const stopPinging = () => {
    clearInterval(pings);
    clearTimeout(deadline);
  };
  try {
    return await new Promise<string>((resolve, reject) => {
      const onMessage = ({ source, origin, data }: MessageEvent) => {
        if (source !== window || origin !== window.location.origin) return;
        if (data?.jurat !== 1 || data.id !== id) return;
        if (data.type === 'pong' && !isAsked) {
          isAsked = true;
          stopPinging();
          post('request', request);
        } else if (data.type === 'result' && typeof data.attestation === 'string') {
          resolve(data.attestation);
        } else if (data.type === 'result' || data.type === 'error') {
          reject(toError(data.error));
        }
      };
      const onAbort = () => {
        if (isAsked) post('cancel');
        reject(signal?.reason);
      };
      window.addEventListener('message', onMessage, { signal: done.signal });
      signal?.addEventListener('abort', onAbort, { signal: done.signal });
      deadline = setTimeout(
        () => reject(new ProofRequestError('extension_missing', MISSING)),
        PONG_WITHIN_MS,
      );
      post('ping');
    });
  } finally {
    stopPinging();
    done.abort();
  }
}

/** The request as plain JSON, since a framework's proxy objects cannot be posted. */
function describe(options: ProofRequest): object {
  if (typeof window === 'undefined') {
    throw new ProofRequestError(
      'not_in_page',
      'Call requestProof in a page. On a server, use verifyAttestation.',
    );
  }
  if ('request' in options && options.request && !('parameters' in options)) {
    return { request: String(options.request) };
  }
  if ('template' in options) {
    const { verifier, template, parameters = {}, nonce } = options;
    if (
      verifier &&
      template &&
      typeof template === 'object' &&
      nonce &&
      typeof nonce === 'string'
    ) {
      const request = JSON.parse(JSON.stringify({ verifier, template, nonce }));
      fill(request.template.parameters ?? {}, parameters);
      return request;
    }
  }
  throw new ProofRequestError(
    'invalid_options',
    'Pass either { verifier, template, nonce }, with the template as an object, or { request }.',
  );
}

/** Writes each value into the template. The extension checks them, and that none is missing. */
function fill(declared: Record<string, object>, values: Record<string, string>): void {
  for (const [name, value] of Object.entries(values)) {
    const quoted = JSON.stringify(name);
    if (!Object.keys(declared).includes(name)) {
      throw new ProofRequestError('unknown_parameter', `The template has no parameter ${quoted}.`);
    }
    if (typeof value !== 'string') {
      throw new ProofRequestError('invalid_parameter', `The parameter ${quoted} must be a string.`);
    }
    declared[name] = { ...declared[name], value };
  }
}

function toError(error: Record<string, unknown> | undefined): ProofRequestError {
  if (typeof error?.code !== 'string' || typeof error.message !== 'string') {
    return new ProofRequestError(
      'bad_answer',
      "The extension's answer could not be read. Update Jurat, and try again.",
    );
  }
  return new ProofRequestError(error.code, error.message, error.fault);
}
