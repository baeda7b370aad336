import type { Phase, Progress } from '../shared/protocol.ts';

const WINDOW_MS = 5000;
/** A guess at the site's answer and the last messages, which no byte count foretells. */
const TAIL_SECONDS = 2;
/** What the last steps send if the answer is short. */
const TAIL_BYTES = 1_000_000;

/** Estimates the seconds left from the recent speed, of both directions together. */
export function timeLeftEstimator() {
  let samples: { phase: Phase; time: number; bytes: number }[] = [];
  return (progress: Progress, time: number): number | undefined => {
    const { phase, bytes_up, bytes_down, expected_up, expected_down } = progress;
    const isPrepared = phase === 'wait' || phase === 'connect' || phase === 'prove';
    if (isPrepared && expected_up - bytes_up < TAIL_BYTES) return TAIL_SECONDS;
    if (isPrepared && phase !== 'prove') return;
    const bytes = bytes_up + bytes_down;
    // Reading a long page goes at another speed than preparing.
    samples = samples.filter(
      (sample) => sample.phase === phase && time - sample.time < WINDOW_MS && sample.bytes <= bytes,
    );
    samples.push({ phase, time, bytes });
    const [first] = samples;
    if (!first || expected_up === 0 || bytes === first.bytes || time - first.time < 300) return;
    const bytesPerSecond = ((bytes - first.bytes) * 1000) / (time - first.time);
    const left = Math.max(0, expected_up - bytes_up) + Math.max(0, expected_down - bytes_down);
    return Math.ceil(left / bytesPerSecond) + TAIL_SECONDS;
  };
}
