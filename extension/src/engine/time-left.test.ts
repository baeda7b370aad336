import { expect, test } from 'vitest';
import type { Phase } from '../shared/protocol.ts';
import { timeLeftEstimator } from './time-left.ts';

test('the time left follows the recent speed, and starts afresh on a retry', () => {
  const estimate = timeLeftEstimator();
  const at = (seconds: number, megabytes: number) =>
    estimate(
      {
        phase: 'prepare',
        bytes_up: megabytes * 1e5,
        bytes_down: megabytes * 9e5,
        expected_up: 2e6,
        expected_down: 18e6,
      },
      seconds * 1000,
    );
  expect(at(0, 1)).toBeUndefined();
  expect(at(1, 3)).toBe(11);
  at(8, 9);
  expect(at(9, 10)).toBe(12);
  expect(at(10, 0)).toBeUndefined();
});

test('a long page is not almost done, and is timed by its own speed', () => {
  const estimate = timeLeftEstimator();
  const at = (phase: Phase, seconds: number, megabytes: number) =>
    estimate(
      { phase, bytes_up: megabytes * 1e6, bytes_down: 0, expected_up: 56e6, expected_down: 0 },
      seconds * 1000,
    );
  at('prepare', 0, 6);
  expect(at('connect', 1, 16)).toBeUndefined();
  expect(at('prove', 2, 16)).toBeUndefined();
  expect(at('prove', 4, 17)).toBe(80);
  expect(at('prove', 80, 55.5)).toBe(2);
});
