import { wrap } from 'comlink';
import singleUrl from '#wasm-single/jurat_bg.wasm?url';
import threadsUrl from '#wasm-threads/jurat_bg.wasm?url';
import type { WorkerApi } from './worker.ts';

/** Compiled once, so that later workers start with code that is already optimised. */
let compiled: Promise<WebAssembly.Module> | undefined;

/** Starts a worker that holds the WebAssembly module. `crashed` rejects when it is gone. */
export async function spawnWorker(signal?: AbortSignal) {
  const threaded = !import.meta.env.FIREFOX && crossOriginIsolated;
  compiled ??= WebAssembly.compileStreaming(fetch(threaded ? threadsUrl : singleUrl));
  const module = await compiled;
  signal?.throwIfAborted();

  const thread = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const crashed = new Promise<never>((_, reject) => {
    thread.onerror = ({ message }) => reject(new Error(message || 'the worker stopped'));
    signal?.addEventListener('abort', () => {
      thread.terminate();
      reject(signal.reason);
    });
  });
  const worker = wrap<WorkerApi>(thread);
  await Promise.race([worker.load(module, threaded), crashed]);
  return { worker, crashed };
}
