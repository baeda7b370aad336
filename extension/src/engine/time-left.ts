import type { Progress } from '../shared/protocol.ts';

const WINDOW_MS = 5000;
/** A guess at the site's answer and the last messages, which no byte count foretells. */
const TAIL_SECONDS = 2;

/** Estimates the seconds left from the recent speed of the upload. */
export function timeLeftEstimator() {
  let samples: { time: number; bytes: number }[] = [];
  return ({ phase, bytes_up, expected_up }: Progress, time: number): number | undefined => {
    if (phase === 'connect' || phase === 'prove' || phase === 'wait') return TAIL_SECONDS;
    samples = samples.filter(
      (sample) => time - sample.time < WINDOW_MS && sample.bytes <= bytes_up,
    );
    samples.push({ time, bytes: bytes_up });
    const [first] = samples;
    if (!first || expected_up === 0 || bytes_up === first.bytes || time - first.time < 300) return;
    const bytesPerSecond = ((bytes_up - first.bytes) * 1000) / (time - first.time);
    return Math.ceil(Math.max(0, expected_up - bytes_up) / bytesPerSecond) + TAIL_SECONDS;
  };
}
