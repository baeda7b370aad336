import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { programPath } from '../../scripts/lib/artifacts.ts';

/** A link. No `megabits` means no limit. */
export interface Shape {
  name: string;
  megabits?: number;
  /** From the prover, where that differs. */
  megabitsUp?: number;
  roundTripMs: number;
}

export const HOME: Shape = { name: 'home', megabits: 50, megabitsUp: 10, roundTripMs: 30 };
export const CABLE: Shape = { name: 'cable', megabits: 20, roundTripMs: 20 };
export const FIBER: Shape = { name: 'fiber', megabits: 100, roundTripMs: 15 };
export const UNSHAPED: Shape = { name: 'unshaped', roundTripMs: 0 };

/** The time that the link needs for a proof's round trips, and for its slower direction. */
export function floorSeconds(shape: Shape, up: number, down: number, roundTrips: number): number {
  const { megabits = Infinity, megabitsUp = megabits } = shape;
  const transfer = (8 * Math.max(up / megabitsUp, down / megabits)) / 1e6;
  return transfer + (roundTrips * shape.roundTripMs) / 1000;
}

/** Puts a shaped link in front of a port on loopback. */
export async function startLink(port: number, shape: Shape) {
  if (!shape.megabits && !shape.roundTripMs) return { port, close: () => {} };
  const program = join(dirname(programPath('jurat', 'release')), 'link-shaper');
  const { megabits = 0, megabitsUp = megabits, roundTripMs } = shape;
  const args = [`127.0.0.1:${port}`, ...[megabits, megabitsUp, roundTripMs].map(String)];
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const [line] = await once(createInterface(child.stdout), 'line');
  return { port: Number(JSON.parse(line).port), close: () => void child.stdin.end() };
}
