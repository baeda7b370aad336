import { type Remote, transfer } from 'comlink';

/** The sockets that a page keeps for its worker. They go by number. */
export interface Network {
  connect(): Promise<number>;
  dial(site: string, port: number): Promise<number>;
  send(socket: number, bytes: Uint8Array<ArrayBuffer>): void;
  receive(socket: number): Promise<Uint8Array[]>;
  close(socket: number): void;
}

/** Resolves after the events that are waiting now. A timer would add 4 ms each time. */
function turn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** The sockets, as core-rs/bindings/wasm/src/host.rs calls them. */
export function hostOf(proxied: Network) {
  const network = proxied as unknown as Remote<Network>;
  return {
    connect: () => network.connect(),
    dial: (site: string, port: number) => network.dial(site, port),
    send: (socket: number, bytes: Uint8Array<ArrayBuffer>) =>
      void network.send(socket, transfer(bytes, [bytes.buffer])),
    receive: (socket: number) => network.receive(socket),
    close: (socket: number) => network.close(socket),
    turn,
  };
}
