import type * as Single from '#wasm-single/jurat.js';
import type { Job, Plan } from '../shared/protocol.ts';

const MAX_THREADS = 8;

export interface Loaded {
  bindings: Omit<typeof Single, 'default' | 'initSync'>;
  memory: WebAssembly.Memory;
  startPool(): Promise<unknown>;
}

export async function instantiate(module: WebAssembly.Module, threaded: boolean): Promise<Loaded> {
  if (threaded && !import.meta.env.FIREFOX) {
    const bindings = await import('#wasm-threads/jurat.js');
    const { memory } = await bindings.default({ module_or_path: module });
    const threads = Math.min(navigator.hardwareConcurrency, MAX_THREADS);
    return { bindings, memory, startPool: () => bindings.initThreadPool(threads) };
  }
  const bindings = await import('#wasm-single/jurat.js');
  const { memory } = await bindings.default({ module_or_path: module });
  return { bindings, memory, startPool: async () => {} };
}

/** A plan as Rust reads it, with bodies as bytes. */
export function encodePlan(plan: Plan) {
  const requests = plan.requests.map(({ body, ...request }) => ({
    ...request,
    body: body === undefined ? null : [...new TextEncoder().encode(body)],
  }));
  return { ...plan, requests };
}

/** A job as Rust reads it. Its template stays text, since parsing could round a number in it. */
export function encodeJob({ template, ...job }: Job): [job: string, template: string | undefined] {
  return [JSON.stringify({ ...job, plan: encodePlan(job.plan) }), template];
}
