import { type ReactNode, useEffect, useState } from 'react';
import { type Draft, jobOf, planOf, type Terms, taskOf } from '../../capture/draft.ts';
import { suspectValues } from '../../capture/secrets.ts';
import { isSafe, nameOf } from '../../capture/source.ts';
import { toldApart } from '../../hiding/ring.ts';
import { formatBytes, formatDuration, MODES, visible } from '../../shared/labels.ts';
import { send } from '../../shared/messages.ts';
import { tools } from '../../worker/client.ts';
import { Facts } from '../common/Facts.tsx';
import { useAction, useLoad } from '../common/hooks.ts';
import { Busy, Button, Check, Notice, ProblemNotice, Screen, Term } from '../common/Screen.tsx';
import { HiddenSite, ToldApart } from '../hiding/Notices.tsx';
import { ClaimedAudience } from './ClaimedAudience.tsx';
import { Identity } from './Identity.tsx';
import { PageLayout } from './PageLayout.tsx';
import { SentParts } from './RequestOptions.tsx';
import { addressOf, Transcript } from './Transcript.tsx';
import { UnaskedText } from './UnaskedText.tsx';

/** The second click of a double click must not approve what the first one brought up. */
const ARMING_MS = 700;
const NOTABLE_UPLOAD = 500_000;

async function previewOf(draft: Draft, terms: Terms) {
  const { plan, parts } = await planOf(draft);
  const sources = draft.items.map(({ source }) => source);
  const forecast = await (await tools()).preview(jobOf(plan, draft, terms), sources);
  const { exchanges, exposure } = forecast.disclosed;
  const credentials = parts
    .flat()
    .filter(({ kind, name }) => kind === 'cookie' || /auth|token/i.test(name))
    .map(({ value }) => value.replace(/^\w+ /, ''))
    .filter((value) => value.length >= 16);
  const suspects = suspectValues(exchanges, credentials);
  return { ...forecast, exchanges, exposure, plan, parts: parts.flat(), suspects };
}

type Previewed = Awaited<ReturnType<typeof previewOf>>;

function AlsoLearnt({ preview, terms }: { preview: Previewed; terms: Terms }) {
  const hosts = preview.plan.requests.map(({ url }) => new URL(url).host);
  const addresses = preview.exchanges.map(({ request }, index) =>
    addressOf(terms.ring ? undefined : hosts[index], request),
  );
  const total = (side: 'request_len' | 'response_len') =>
    formatBytes(preview.exposure.reduce((sum, lengths) => sum + lengths[side], 0));
  const showsBody = preview.exchanges.some(({ request }) => Array.isArray(request.body));
  return (
    <dl className="terms">
      {terms.ring && <HiddenSite sites={terms.ring.members.map(({ site }) => site)} />}
      <Term name="Address">
        {[...new Set(addresses)].join(', ')}
        {showsBody && <small>The text of the request is shown too: see the details below.</small>}
      </Term>
      <PageLayout {...preview.disclosed} />
      <Term name="Sizes">
        {total('request_len')} asked, about {total('response_len')} answered
        <small>The verifier sees how long each hidden part is, but not what it says.</small>
      </Term>
      {terms.audience && <Term name="Recipient">{terms.receiver ?? terms.audience}</Term>}
      <Term name="Verifier">
        {new URL(terms.verifier).host}
        <small>
          It checks and signs the proof, and sees your internet address.{' '}
          {terms.relay
            ? 'The site is reached through your relay.'
            : 'The site sees the request come from the verifier.'}
        </small>
      </Term>
      <Term name="Protection">
        {MODES[terms.mode].name}
        <small>{MODES[terms.mode].meaning}</small>
      </Term>
      <Term name="Data">
        <span>
          About {formatBytes(preview.transfer.up)} up and {formatBytes(preview.transfer.down)} down
        </span>
        <small>
          About {formatDuration(preview.seconds)} at 50 Mbit/s down and 10 up.{' '}
          {preview.readingUpload >= NOTABLE_UPLOAD &&
            `${formatBytes(preview.readingUpload)} of the upload is for reading ${formatBytes(preview.disclosed.cost.bytes_read)}, to prove where each value stands.`}
        </small>
      </Term>
    </dl>
  );
}

/** What the user can still change. Its owner keeps the changes, and passes the new draft. */
interface Editor {
  rows: ReactNode;
  /** Whether `rows` asks something. */
  isUnfinished: boolean;
  /** What the user hid, and a selector or a request's text holds. */
  spelledOut: string[];
  shownParts: ReactNode;
  onOverrides(overrides: Draft['overrides']): void;
}

interface Props {
  id: string;
  draft: Draft;
  terms: Terms;
  back: { label: string; run(): void };
  /** Absent where a template fixes what is shown. */
  editor?: Editor;
  /** Who gets the proof as soon as it is made. */
  recipient?: string;
}

/** Exactly what will be disclosed. The proof is bound to what this screen showed. */
export function Review({ id, terms, back, editor, recipient, ...props }: Props) {
  const [fixed, setFixed] = useState(props.draft);
  const draft = editor ? props.draft : fixed;
  const onOverrides = editor?.onOverrides ?? ((overrides) => setFixed({ ...fixed, overrides }));
  const [accepted, setAccepted] = useState<string[]>([]);
  const [mayResend, setMayResend] = useState(false);
  const {
    value: preview,
    problem,
    loading,
  } = useLoad(() => previewOf(draft, terms), [draft, terms]);
  const action = useAction();
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = preview && setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, [preview]);
  const hostname = [...new Set(draft.items.map(({ source }) => new URL(source.url).hostname))].join(
    ', ',
  );
  const unsafe = draft.items.map(({ source }) => source).filter((source) => !isSafe(source));
  const unasked = preview?.disclosed.unasked ?? [];
  // What would leak needs a tick of its own, and a tick does not count for what turns up later.
  const leaks = [
    ...(preview?.suspects ?? []),
    ...(editor?.spelledOut ?? []),
    ...unasked.map(({ text }) => text),
    ...(terms.ring ? toldApart(terms.ring, hostname) : []),
  ];
  const mayLeak = leaks.every((leak) => accepted.includes(leak));
  const isAgreed = mayLeak && (mayResend || unsafe.length === 0);
  const ready = preview && armed && !loading && !action.busy && isAgreed && !editor?.isUnfinished;

  const start = () =>
    action.run(async () => {
      if (!preview) return;
      const reviewed = {
        approved: { ...preview.disclosed, hasUnnamedRow: draft.hasUnnamedRow },
        expected: preview.transfer,
      };
      await send({ type: 'prove', task: { ...(await taskOf(id, draft, terms)), ...reviewed } });
    });

  return (
    <Screen
      title="Check what you share"
      lead={`The verifier and ${recipient ?? 'anyone you give the proof to'} will learn what is listed here. Your login and the rest of the page stay hidden.`}
      aside={hostname}
      actions={
        <>
          <Button onClick={back.run}>{back.label}</Button>
          <Button kind="primary" disabled={!ready} onClick={start}>
            {recipient ? 'Prove and send' : 'Make the proof'}
          </Button>
        </>
      }
    >
      <ProblemNotice problem={problem ?? action.problem} />
      {!preview && !problem && <Busy>Working out what will be shared…</Busy>}
      {preview?.suspects.map((value) => (
        <Notice key={value} tone="warning">
          <b>This looks like a password or a login token:</b> <code>{value.slice(0, 120)}</code>.
          Whoever sees it may be able to use your account. Unless you are sure, do not share it.
        </Notice>
      ))}
      {editor?.spelledOut.map((value) => (
        <Notice key={value} tone="warning">
          <b>You hid “{visible(value.slice(0, 120))}”, but the proof would still show it.</b> It is
          a part of the place where another value is found, or of the request’s text. Go back and
          remove that value, unless you want to share this.
        </Notice>
      ))}
      <UnaskedText site={hostname} unasked={unasked} />
      {terms.ring && <ToldApart ring={terms.ring} site={hostname} />}
      {preview && leaks.length > 0 && (
        <Check checked={mayLeak} onChange={(on) => setAccepted(on ? leaks : [])}>
          Share it all the same
        </Check>
      )}
      <ClaimedAudience terms={terms} />
      {preview && !draft.template && preview.differingCredentials.length > 0 && (
        <Notice tone="info">
          The requests differ in {preview.differingCredentials.join(', ')}, so the proof cannot say
          that one login made them all, and a recipient may refuse it. If the site does not need
          these, untick them in the details below.
        </Notice>
      )}
      {preview && <Facts exchanges={preview.exchanges} labels={draft.labels} exact={!editor} />}
      {editor?.rows}
      {preview && <Identity exchanges={preview.exchanges} />}
      {preview && unsafe.length > 0 && (
        <div className="notice warning">
          <p>
            To make the proof, Jurat has to repeat a request that the page made:{' '}
            <b>{unsafe.map(nameOf).join(', ')}</b>. If it did something, such as paying or ordering,
            that could happen again.
          </p>
          <Check checked={mayResend} onChange={setMayResend}>
            It only fetched information. Send it again.
          </Check>
        </div>
      )}
      {preview && <AlsoLearnt preview={preview} terms={terms} />}
      {(preview || (problem && editor)) && (
        <details>
          <summary>Every detail that the verifier sees</summary>
          <div className="card">
            {preview?.exchanges.map((exchange, index) => (
              <Transcript
                key={draft.items[index]?.source.key}
                exchange={exchange}
                sent={preview.plan.requests[index]}
                exposure={preview.exposure[index]}
              />
            ))}
            <small>
              The site may add headers to its answer. Their names and lengths are seen too.
            </small>
            {editor?.shownParts}
            {preview && (
              <SentParts parts={preview.parts} overrides={draft.overrides} onChange={onOverrides} />
            )}
          </div>
        </details>
      )}
    </Screen>
  );
}
