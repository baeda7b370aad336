import { expose } from 'comlink';
import { prove } from './prove.ts';
import { createTools } from './tools.ts';
import { instantiate, type Loaded } from './wasm.ts';

const callsOf = (wasm: Loaded) => ({
  ...createTools(wasm.bindings),
  prove: prove.bind(null, wasm),
});

const api = {
  /** Adds all the other calls, so it comes first. */
  async load(module: WebAssembly.Module, threaded: boolean) {
    Object.assign(api, callsOf(await instantiate(module, threaded)));
  },
};

export type WorkerApi = typeof api & ReturnType<typeof callsOf>;

// A trap inside a promise would otherwise leave the proof waiting for ever.
addEventListener('unhandledrejection', ({ reason }) => reportError(reason));

expose(api);
