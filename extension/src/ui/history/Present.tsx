import { type FormEvent, useState } from 'react';
import {
  blankStatement,
  type Statement,
  statementText,
  type ValueType,
} from '../../capture/choices.ts';
import { visible } from '../../shared/labels.ts';
import { type Proof, payloadOf } from '../../storage/history.ts';
import { tools } from '../../worker/client.ts';
import { Options } from '../choose/Options.tsx';
import { StatementFields } from '../choose/StatementFields.tsx';
import { factsOf } from '../common/Facts.tsx';
import { saveFile } from '../common/files.ts';
import { useAction, useLoad } from '../common/hooks.ts';
import { Check, Notice, Pending, ProblemNotice, Screen, Term } from '../common/Screen.tsx';
import { addressOf, Transcripts } from '../review/Transcript.tsx';
import { fileName, loadProof } from './ProofSummary.tsx';
import { Sentences } from './Sentences.tsx';

const FOR_TEXT = { keep: 'Keep sealed', show: 'Show it' };
const FOR_AMOUNTS = { ...FOR_TEXT, claim: 'Prove a fact' };

interface Sealed {
  selector: string;
  label: string;
  action: keyof typeof FOR_AMOUNTS;
  statement: Statement;
}

function sealedIn({ attestation, labels }: Proof): Sealed[] {
  const commitments = payloadOf(attestation).exchanges.flatMap((exchange) => exchange.commitments);
  return factsOf([{ fields: [], claims: [], commitments }], labels).map(
    ({ selector, label, key }) => ({
      selector,
      label,
      action: 'keep',
      statement: blankStatement(commitments[key]?.type as ValueType),
    }),
  );
}

/** A fact whose bound is not yet typed stays sealed. */
async function present(proof: Proof, values: Sealed[], audience: string, nonce: string) {
  const facts = values.filter(({ action, statement }) => action === 'claim' && statement.operand);
  return (await tools()).present({
    attestation: proof.attestation,
    openings: proof.openings ?? '',
    opens: values.filter(({ action }) => action === 'show').map(({ selector }) => selector),
    claims: facts.map(({ selector, statement }) => `${selector} ${statementText(statement)}`),
    audience,
    nonce,
  });
}

/** What the file holds besides its sentences, since it has the whole proof inside. */
function Remainder({ proof }: { proof: Proof }) {
  const { site, sites, exchanges, iss, aud } = payloadOf(proof.attestation);
  const addresses = new Set(exchanges.map(({ request }) => addressOf(site, request)));
  return (
    <>
      <dl className="terms">
        {sites && <Term name="Sites">One of {sites.join(', ')}</Term>}
        <Term name="Address">{[...addresses].join(', ')}</Term>
        <Term name="Signed by">{iss}</Term>
        {aud && <Term name="First made for">{visible(aud)}</Term>}
      </dl>
      <Transcripts summary="Every detail of the proof inside it" exchanges={exchanges} />
    </>
  );
}

function PresentForm({ proof }: { proof: Proof }) {
  const [values, setValues] = useState(() => sealedIn(proof));
  const [hasCode, setHasCode] = useState(false);
  const [saved, setSaved] = useState(false);
  const action = useAction();
  // The list is read from a real file, so that it cannot differ from the one that is saved.
  const preview = useLoad(
    async () => (await tools()).readSentences(await present(proof, values, 'preview', '')),
    [proof, values],
  );
  const change = (value: Sealed, patch: Partial<Sealed>) =>
    setValues(values.map((old) => (old === value ? { ...old, ...patch } : old)));

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const typed = (name: string) => String(form.get(name) ?? '').trim();
    action.run(async () => {
      const file = await present(proof, values, typed('audience'), typed('nonce'));
      saveFile(fileName(proof, '-shared.jurat'), file);
      setSaved(true);
    });
  }

  return (
    <Screen
      title="Share a sealed value"
      lead="This makes a new file for one recipient."
      aside={<a href={`#proof/${encodeURIComponent(proof.id)}`}>Back to the proof</a>}
    >
      <form className="stack" onSubmit={submit} onChange={() => setSaved(false)}>
        {values.map((value) => (
          <section key={value.selector} className="card" aria-label={value.label}>
            <h2>{value.label}</h2>
            <Options
              legend={`What to do with ${value.label}`}
              options={
                (value.statement.type === 'string' ? FOR_TEXT : FOR_AMOUNTS) as typeof FOR_AMOUNTS
              }
              value={value.action}
              onChange={(next) => change(value, { action: next })}
            />
            {value.action === 'claim' && (
              <StatementFields
                label={value.label}
                statement={value.statement}
                without={['!=']}
                onChange={(statement) => change(value, { statement })}
              />
            )}
          </section>
        ))}
        <label className="field">
          Who is it for?
          <input name="audience" required placeholder="A name, or https://lender.example" />
        </label>
        <Check checked={hasCode} onChange={setHasCode}>
          They gave me a code to put in it
        </Check>
        {hasCode && (
          <label className="field">
            Their one-time code
            <input name="nonce" required autoComplete="off" />
          </label>
        )}
        <section className="stack" aria-labelledby="disclosed" aria-busy={preview.loading}>
          <h2 id="disclosed">What the file will tell them</h2>
          {preview.value && <Sentences sentences={preview.value} labels={{}} />}
          <ProblemNotice problem={preview.problem ?? action.problem} />
          <Remainder proof={proof} />
        </section>
        {saved && <Notice tone="good">Saved. Send the file to the recipient.</Notice>}
        <button
          type="submit"
          className="primary"
          disabled={
            action.busy ||
            preview.loading ||
            !preview.value ||
            values.every((value) => value.action === 'keep')
          }
        >
          Download the file
        </button>
      </form>
    </Screen>
  );
}

export function Present({ id }: { id: string }) {
  const { value, problem } = useLoad(() => loadProof(id), [id]);
  return value ? <PresentForm proof={value} /> : <Pending problem={problem} />;
}
