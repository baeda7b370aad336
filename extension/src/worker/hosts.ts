// A template may name several hosts. The core proves each by itself, and the user reviews them as one.
import type { Job } from '../shared/protocol.ts';
import type { Answered, Forecast } from './tools.ts';

type Previewer = (job: Job, answers: Answered[]) => Forecast;

/** Previews each host's requests, and adds the results up. */
export function previewByHost(job: Job, answers: Answered[], preview: Previewer): Forecast {
  const { requests, selections } = job.plan;
  const hosts = requests.map(({ url }) => new URL(url).hostname);
  if (!job.template || new Set(hosts).size < 2) return preview(job, answers);

  const forecasts = [...new Set(hosts)].map((host) => {
    const isOwn = (_: unknown, index: number) => hosts[index] === host;
    const plan = { requests: requests.filter(isOwn), selections: selections.filter(isOwn) };
    return preview({ ...job, plan }, answers.filter(isOwn));
  });
  const parts = forecasts.map(({ disclosed }) => disclosed);
  const sum = (of: (forecast: Forecast) => number) =>
    forecasts.reduce((total, forecast) => total + of(forecast), 0);
  return {
    disclosed: {
      parts,
      exchanges: parts.flatMap(({ exchanges }) => exchanges),
      exposure: parts.flatMap(({ exposure }) => exposure),
      unasked: parts.flatMap(({ unasked }) => unasked),
      cost: {
        and_gates: sum(({ disclosed }) => disclosed.cost.and_gates),
        bytes_read: sum(({ disclosed }) => disclosed.cost.bytes_read),
      },
    },
    differingCredentials: forecasts.flatMap(({ differingCredentials }) => differingCredentials),
    transfer: {
      up: sum(({ transfer }) => transfer.up),
      down: sum(({ transfer }) => transfer.down),
    },
    readingUpload: sum(({ readingUpload }) => readingUpload),
    seconds: sum(({ seconds }) => seconds),
  };
}
