import { expect, test, vi } from 'vitest';
import { JOB_CHANNEL, type JobState, type JobStatus } from '../shared/jobs.ts';
import { createEngine } from './engine.ts';

const { change } = vi.hoisted(() => {
  const lengths = {
    request_len: 1,
    request_body: [],
    response_len: 1,
    body_len: 1,
    reason: '',
    remarks: [],
    other_names: [],
    page: null,
  };
  const exposure = [{ ...lengths, body: ['x'.repeat(1 << 20)] }];
  const large = { exchanges: [], exposure, unasked: [], cost: { and_gates: 0, bytes_read: 0 } };
  return { change: { approved: large, actual: large } };
});

vi.mock('./run.ts', () => ({
  Run: class {
    ended = new Promise(() => {});
    announce = () => {};
    approve(_: unknown, announce: (status: JobStatus) => void) {
      this.announce = () => announce({ status: 'changed', change });
      this.announce();
    }
  },
}));

test('a changed answer stays out of the session’s storage, and a later window is told it', async () => {
  const reported: JobState[] = [];
  const engine = createEngine((state) => reported.push(state));
  const job = { plan: { requests: [], selections: [] } };
  engine.run({ type: 'prove', task: { id: 'a', verifier: '', job } });
  expect(reported).toMatchObject([{ status: 'changed' }]);
  expect(JSON.stringify(reported).length).toBeLessThan(1000);

  const channel = new BroadcastChannel(JOB_CHANNEL);
  const heard = new Promise((resolve) => channel.addEventListener('message', resolve));
  engine.run({ type: 'announce', id: 'a' });
  expect(await heard).toHaveProperty('data.change', change);
  channel.close();
});

test('a job that an earlier engine left running is reported as failed when a window asks for it', () => {
  const reported: JobState[] = [];
  createEngine((state) => reported.push(state)).run({ type: 'announce', id: 'lost' });
  expect(reported).toMatchObject([{ id: 'lost', problem: { code: 'interrupted' } }]);
});
