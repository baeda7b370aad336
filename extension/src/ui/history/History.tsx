import { useRef, useState } from 'react';
import { formatTime } from '../../shared/labels.ts';
import { ProblemError } from '../../shared/problem.ts';
import {
  addProofs,
  listProofs,
  type Proof,
  payloadOf,
  readBackup,
  tokensOf,
  writeBackup,
} from '../../storage/history.ts';
import { tools } from '../../worker/client.ts';
import { factsOf } from '../common/Facts.tsx';
import { saveFile } from '../common/files.ts';
import { useAction, useLoad } from '../common/hooks.ts';
import { Button, Notice, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { sitesIn } from './ProofSummary.tsx';

const MAX_FILE_BYTES = 256 << 20;

async function importFile(file: File): Promise<number> {
  if (file.size > MAX_FILE_BYTES) {
    throw new ProblemError(
      'file_too_large',
      'user',
      'This file is over 256 MB. Choose a file that Jurat saved.',
    );
  }
  const api = await tools();
  const proofs = readBackup(await file.text()).map(async (proof) => {
    await Promise.all(tokensOf(proof.attestation).map((token) => api.checkWellFormed(token)));
    const { jti } = payloadOf(proof.attestation);
    if (proof.openings !== undefined) await api.checkOpenings(proof.attestation, proof.openings);
    return { ...proof, id: jti, imported: true };
  });
  return addProofs(await Promise.all(proofs));
}

function Entry({ proof }: { proof: Proof }) {
  const payload = payloadOf(proof.attestation);
  const { site, observed_at } = payload;
  const exchanges = tokensOf(proof.attestation).flatMap((token) => payloadOf(token).exchanges);
  const names = factsOf(exchanges, proof.labels).map(({ label }) => label);
  return (
    <a className="entry" href={`#proof/${encodeURIComponent(proof.id)}`}>
      <b>{site ? sitesIn(proof) : `Hidden: ${sitesIn(proof)}`}</b>
      <span className="muted">{formatTime(observed_at)}</span>
      <span className="muted whole">{names.join(', ')}</span>
    </a>
  );
}

export function History() {
  const { value: proofs, problem, reload } = useLoad(listProofs, []);
  const [news, setNews] = useState('');
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);
  if (!proofs) return <Pending problem={problem} />;

  function onFile({ target }: { target: HTMLInputElement }) {
    const file = target.files?.[0];
    target.value = '';
    setNews('');
    if (!file) return;
    action.run(async () => {
      const added = await importFile(file);
      setNews(
        added > 0
          ? `Imported ${added} ${added === 1 ? 'proof' : 'proofs'}.`
          : 'You already have everything in that file.',
      );
      reload();
    });
  }

  const exportAll = () =>
    action.run(async () => {
      // Proofs may have been made since this page was opened.
      saveFile('jurat-history.json', writeBackup(await listProofs()));
      reload();
      setNews(
        'Backup saved. Keep it private: it can open your sealed values, and names hidden sites.',
      );
    });

  return (
    <Screen
      title="History"
      lead="Your proofs are kept in this browser only."
      aside={<a href="/options.html">Settings</a>}
    >
      <div className="row">
        <Button onClick={() => picker.current?.click()}>Import</Button>
        <Button disabled={proofs.length === 0} onClick={exportAll}>
          Export all
        </Button>
        <input ref={picker} type="file" hidden onChange={onFile} />
      </div>
      <ProblemNotice problem={action.problem} />
      {news && <Notice tone="good">{news}</Notice>}
      {proofs.length === 0 ? (
        <p className="card empty">
          No proofs yet. Open a page, click Jurat in the toolbar, and choose “Prove this page”.
        </p>
      ) : (
        <ul className="card list">
          {proofs.map((proof) => (
            <li key={proof.id}>
              <Entry proof={proof} />
            </li>
          ))}
        </ul>
      )}
    </Screen>
  );
}
