import { type Remote, transfer } from 'comlink';

/** The sockets that a page keeps for its worker. They go by number. */
export interface Network {
  connect(): Promise<number>;
  dial(site: string, port: number): Promise<number>;
  send(socket: number, bytes: Uint8Array<ArrayBuffer>): void;
  receive(socket: number): Promise<Uint8Array[]>;
  close(socket: number): void;
}

/** The clock and the sockets, as core-rs/bindings/wasm/src/host.rs calls them. */
export function hostOf(proxied: Network) {
  const network = proxied as unknown as Remote<Network>;
  return {
    now: () => performance.timeOrigin + performance.now(),
    sleep: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
    connect: () => network.connect(),
    dial: (site: string, port: number) => network.dial(site, port),
    send: (socket: number, bytes: Uint8Array<ArrayBuffer>) =>
      void network.send(socket, transfer(bytes, [bytes.buffer])),
    receive: (socket: number) => network.receive(socket),
    close: (socket: number) => network.close(socket),
  };
}
