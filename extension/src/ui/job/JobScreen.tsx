import { useState } from 'react';
import { browser } from 'wxt/browser';
import { isInSettings } from '../../shared/advice.ts';
import type { JobState } from '../../shared/jobs.ts';
import { formatBytes, formatDuration } from '../../shared/labels.ts';
import { send } from '../../shared/messages.ts';
import { CHEATED } from '../../shared/problem.ts';
import type { Phase, Preview } from '../../shared/protocol.ts';
import { mayBeAnotherRow } from '../../shared/rows.ts';
import { Facts, factsOf } from '../common/Facts.tsx';
import { useLoad } from '../common/hooks.ts';
import { Button, Notice, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { downloadProof, loadProof, ProofSummary } from '../history/ProofSummary.tsx';
import { Transcripts } from '../review/Transcript.tsx';
import { UnaskedText } from '../review/UnaskedText.tsx';
import { useStoredJobs } from './use-job.ts';

type In<S extends JobState['status']> = { state: JobState & { status: S } };

const STEP_OF: Record<Phase, number> = { start: 0, prepare: 1, wait: 1, connect: 2, prove: 3 };

function Running({ state }: In<'running'>) {
  const { phase, bytes_up, bytes_down, expected_up, expected_down } = state.progress;
  const steps = ['Reaching the verifier', 'Preparing', `Asking ${state.site}`, 'Proving'];
  const step = STEP_OF[phase];
  const moved = bytes_up + bytes_down;
  const total = Math.max(expected_up, bytes_up) + Math.max(expected_down, bytes_down);
  const share = expected_up > 0 ? (0.85 * moved) / total + 0.04 * step : undefined;
  const { secondsLeft } = state;
  return (
    <Screen
      title="Making your proof"
      lead="You can close this window. The proof goes on, and the toolbar icon shows when it is ready."
      aside={state.site}
      actions={
        <div className="grow">
          <Button onClick={() => send({ type: 'cancel', id: state.id })}>Cancel</Button>
        </div>
      }
    >
      <div className="card">
        <progress aria-label="Progress" value={share} />
        <div className="row spread muted">
          <span>{expected_up > 0 && `${formatBytes(moved)} of ${formatBytes(total)}`}</span>
          <span>
            {secondsLeft !== undefined &&
              (secondsLeft > 2 ? `About ${formatDuration(secondsLeft)} left` : 'Almost done')}
          </span>
        </div>
        <ol className="steps">
          {steps.map((name, index) => (
            <li
              key={name}
              className={index < step ? 'past' : ''}
              aria-current={index === step && 'step'}
            >
              {name}
            </li>
          ))}
        </ol>
        <p className="unseen" role="status">
          {steps[step]}
        </p>
      </div>
    </Screen>
  );
}

function Changed({ state: { id, site, labels, change } }: In<'changed'>) {
  if (!change) return <Pending />;
  const { approved, actual } = change;
  const seen = new Set(approved.unasked.map(({ text }) => text.toLowerCase()));
  const unasked = actual.unasked.filter(({ text }) => !seen.has(text.toLowerCase()));
  const facts = ({ exchanges }: Preview) => JSON.stringify(factsOf(exchanges));
  const sameValues = facts(approved) === facts(actual);
  return (
    <Screen
      title="The site’s answer has changed"
      lead={`${site} now says something other than what you reviewed. None of it has been shared yet.`}
      aside={site}
      actions={
        <>
          <Button onClick={() => send({ type: 'cancel', id })}>Cancel</Button>
          <Button kind="primary" onClick={() => send({ type: 'confirm', id })}>
            {sameValues ? 'Share the new details' : 'Use the new values'}
          </Button>
        </>
      }
    >
      <UnaskedText site={site} unasked={unasked} />
      {mayBeAnotherRow(approved, actual) && (
        <Notice tone="warning">
          A hidden value’s row is named only by its position, and the list may have changed. The
          proof could now be about another row. To be sure, cancel, reload the page, and pick the
          value again.
        </Notice>
      )}
      {sameValues ? (
        <Notice tone="info">The values are the same. Other details of the answer are not.</Notice>
      ) : (
        <>
          <h2>Now</h2>
          <Facts exchanges={actual.exchanges} labels={labels} />
          <h2>What you reviewed</h2>
          <Facts exchanges={approved.exchanges} labels={labels} />
        </>
      )}
      <Transcripts summary="Every detail of the new answer" open={sameValues} {...actual} />
      <Transcripts summary="Every detail that you reviewed" {...approved} />
    </Screen>
  );
}

function Done({ state, recipient }: In<'done'> & { recipient?: string }) {
  const { value: proof, problem } = useLoad(() => loadProof(state.proofId), [state.proofId]);
  const stored = useStoredJobs().find(({ id }) => id === state.id)?.delivery;
  // Another tab may dismiss the stored job while this one is open.
  const [delivery, setDelivery] = useState(stored);
  if (stored && !delivery) setDelivery(stored);
  if (!proof) return <Pending problem={problem} />;
  const asker = recipient ?? delivery?.to;
  const isLost = delivery?.hasArrived === false;
  return (
    <Screen
      title="Your proof is ready"
      aside={state.site}
      actions={
        <>
          <Button kind={asker ? undefined : 'primary'} onClick={() => downloadProof(proof)}>
            Download proof
          </Button>
          <Button kind={asker ? 'primary' : undefined} onClick={() => window.close()}>
            Done
          </Button>
        </>
      }
    >
      <Notice tone={isLost ? 'warning' : 'good'}>
        {!asker && 'Download it, and send the file to whoever asked. '}
        {delivery?.hasArrived && `It was sent to ${asker}. `}
        {isLost &&
          `It did not reach ${asker}, whose page was closed or stopped waiting. To send them one, start again on their page. `}
        A copy is in{' '}
        <a href="/app.html#history" target="_blank" rel="noopener">
          History
        </a>
        .
      </Notice>
      <ProofSummary proof={proof} />
    </Screen>
  );
}

function Failed(props: In<'failed'> & { recipient?: string; onRetry?: () => void }) {
  const { state, recipient, onRetry } = props;
  const { site, problem, isTechnical } = state;
  return (
    <Screen
      title="The proof did not finish"
      aside={site}
      actions={
        <>
          <Button onClick={() => window.close()}>Close</Button>
          {/* Each try gives a cheating verifier another chance. */}
          {onRetry && problem.code !== CHEATED && (
            <Button kind="primary" onClick={onRetry}>
              Try again
            </Button>
          )}
        </>
      }
    >
      <ProblemNotice problem={problem}>
        {isInSettings(problem) && (
          <Button onClick={() => browser.runtime.openOptionsPage()}>Open Settings</Button>
        )}
      </ProblemNotice>
      {recipient && (
        <small>
          If you close this window, {recipient} is told only that{' '}
          {isTechnical ? 'a technical fault stopped the proof' : 'you declined'}.
        </small>
      )}
    </Screen>
  );
}

export function JobScreen(props: { state: JobState; recipient?: string; onRetry?: () => void }) {
  const { state, recipient, onRetry } = props;
  switch (state.status) {
    case 'running':
      return <Running state={state} />;
    case 'changed':
      return <Changed state={state} />;
    case 'done':
      return <Done state={state} recipient={recipient} />;
    case 'failed':
      return <Failed state={state} recipient={recipient} onRetry={onRetry} />;
  }
}
