const DIAL_FAILED = 4000;
const CONNECT_TIMEOUT_MS = 15_000;
/** A WebSocket cannot push back, so a peer that floods it is cut off. Above the largest response. */
const MAX_QUEUED_BYTES = 64 << 20;

/** A WebSocket that is read by asking. It lives outside the worker, so it sends while that computes. */
export class Socket {
  /** Why a relay could not reach the site. */
  refusal?: string;
  #queue: Uint8Array[] = [];
  #queuedBytes = 0;
  #ended = false;
  #wake = () => {};
  readonly #socket: WebSocket;

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onclose = ({ code, reason }) => {
      if (code === DIAL_FAILED) this.refusal = reason;
      this.close();
    };
    socket.onmessage = ({ data }) => {
      if (!(data instanceof ArrayBuffer)) return this.close();
      this.#queuedBytes += data.byteLength + 64;
      if (this.#queuedBytes > MAX_QUEUED_BYTES) return this.close();
      this.#queue.push(new Uint8Array(data));
      this.#wake();
    };
  }

  /** Resolves to `undefined` if the peer cannot be reached. The signal closes the socket. */
  static open(url: string, signal: AbortSignal): Promise<Socket | undefined> {
    const raw = new WebSocket(url);
    const socket = new Socket(raw);
    const timer = setTimeout(() => socket.close(), CONNECT_TIMEOUT_MS);
    signal.addEventListener('abort', () => socket.close());
    return new Promise<Socket | undefined>((resolve) => {
      raw.onopen = () => resolve(socket);
      raw.onerror = () => resolve(undefined);
    }).finally(() => clearTimeout(timer));
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    if (!this.#ended) this.#socket.send(bytes);
  }

  /** All messages that have arrived, waiting for one if need be. None means the end. */
  async receive(): Promise<Uint8Array[]> {
    if (this.#queue.length === 0 && !this.#ended) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    this.#queuedBytes = 0;
    return this.#queue.splice(0);
  }

  /** What was already sent still goes out. */
  close(): void {
    this.#ended = true;
    this.#socket.onmessage = null;
    this.#socket.close();
    this.#wake();
  }
}
