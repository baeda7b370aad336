import { spawnWorker } from './spawn.ts';

let spawned: ReturnType<typeof spawnWorker> | undefined;

/** This window's own worker, for the quick things that the Rust code does. */
export async function tools() {
  spawned ??= spawnWorker();
  return (await spawned).worker;
}
