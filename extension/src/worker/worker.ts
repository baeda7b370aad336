import { expose } from 'comlink';
import type { Job } from '../shared/protocol.ts';
import { type EngineHost, prove } from './prove.ts';
import { createTools } from './tools.ts';
import { instantiate, type Loaded } from './wasm.ts';

let wasm: Loaded;

const api = {
  /** Comes before any other call. */
  async load(module: WebAssembly.Module, threaded: boolean) {
    wasm = await instantiate(module, threaded);
  },
  prove: (job: Job, host: EngineHost) => prove(wasm, job, host),
  ...createTools(() => wasm),
};

export type WorkerApi = typeof api;

// A trap inside a promise would otherwise leave the proof waiting for ever.
addEventListener('unhandledrejection', ({ reason }) => reportError(reason));

expose(api);
