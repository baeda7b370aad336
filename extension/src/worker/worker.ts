import { expose } from 'comlink';
import type { Job } from '../shared/protocol.ts';
import type { Network } from './host.ts';
import { prove, type SessionEvents } from './prove.ts';
import { createTools } from './tools.ts';
import { instantiate, type Loaded } from './wasm.ts';

let wasm: Loaded;

const api = {
  /** Comes before any other call. */
  async load(module: WebAssembly.Module, threaded: boolean) {
    wasm = await instantiate(module, threaded);
  },
  prove: (job: Job, engine: Network & SessionEvents) => prove(wasm, job, engine),
  ...createTools(() => wasm),
};

export type WorkerApi = typeof api;

// A trap inside a promise would otherwise leave the proof waiting for ever.
addEventListener('unhandledrejection', ({ reason }) => reportError(reason));

expose(api);
