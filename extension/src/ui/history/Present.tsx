import { type FormEvent, useState } from 'react';
import {
  blankStatement,
  type Statement,
  statementText,
  type ValueType,
} from '../../capture/choices.ts';
import { type Proof, payloadOf } from '../../storage/history.ts';
import { tools } from '../../worker/client.ts';
import { Options } from '../choose/Options.tsx';
import { StatementFields } from '../choose/StatementFields.tsx';
import { factsOf } from '../common/Facts.tsx';
import { saveFile } from '../common/files.ts';
import { useAction, useLoad } from '../common/hooks.ts';
import { Notice, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { fileName, loadProof } from './ProofSummary.tsx';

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

function PresentForm({ proof }: { proof: Proof }) {
  const [values, setValues] = useState(() => sealedIn(proof));
  const [saved, setSaved] = useState(false);
  const action = useAction();
  const change = (value: Sealed, patch: Partial<Sealed>) =>
    setValues(values.map((old) => (old === value ? { ...old, ...patch } : old)));
  const chosen = (wanted: Sealed['action']) => values.filter((value) => value.action === wanted);

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setSaved(false);
    action.run(async () => {
      const presentation = await (await tools()).present({
        attestation: proof.attestation,
        openings: proof.openings ?? '',
        opens: chosen('show').map(({ selector }) => selector),
        claims: chosen('claim').map(
          ({ selector, statement }) => `${selector} ${statementText(statement)}`,
        ),
        audience: String(form.get('audience')).trim(),
        nonce: String(form.get('nonce')).trim(),
      });
      saveFile(fileName(proof, '-shared.jurat'), presentation);
      setSaved(true);
    });
  }

  return (
    <Screen
      title="Share a sealed value"
      lead="This makes a new file for one recipient. It also holds everything that the proof already shows."
      aside={<a href={`#proof/${encodeURIComponent(proof.id)}`}>Back to the proof</a>}
    >
      <form className="stack" onSubmit={submit}>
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
          <input name="audience" required placeholder="https://lender.example" />
        </label>
        <label className="field">
          The one-time code that they gave you
          <input name="nonce" required autoComplete="off" />
        </label>
        <ProblemNotice problem={action.problem} />
        {saved && <Notice tone="good">Saved. Send the file to the recipient.</Notice>}
        <button
          type="submit"
          className="primary"
          disabled={action.busy || chosen('keep').length === values.length}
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
