import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { programPath } from '../../scripts/lib/artifacts.ts';

/** A symmetric link. No `megabits` means no limit. */
export interface Shape {
  name: string;
  megabits?: number;
  roundTripMs: number;
}

export const CABLE: Shape = { name: 'cable', megabits: 20, roundTripMs: 20 };
export const MOBILE: Shape = { name: '5G', megabits: 30, roundTripMs: 30 };
export const FIBER: Shape = { name: 'fiber', megabits: 100, roundTripMs: 15 };
export const UNSHAPED: Shape = { name: 'unshaped', roundTripMs: 0 };

/** The least time in which the link can carry a proof's bytes and round trips. */
export function floorSeconds(shape: Shape, bytes: number, roundTrips: number): number {
  const transfer = shape.megabits ? (8 * bytes) / (shape.megabits * 1e6) : 0;
  return transfer + (roundTrips * shape.roundTripMs) / 1000;
}

/** Puts a shaped link in front of a port on loopback. */
export async function startLink(port: number, shape: Shape) {
  if (!shape.megabits && !shape.roundTripMs) return { port, close: () => {} };
  const program = join(dirname(programPath('jurat', 'release')), 'link-shaper');
  const args = [`127.0.0.1:${port}`, String(shape.megabits ?? 0), String(shape.roundTripMs)];
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const [line] = await once(createInterface(child.stdout), 'line');
  return { port: Number(JSON.parse(line).port), close: () => void child.stdin.end() };
}
