import { useState } from 'react';
import { deleteProof, payloadOf, tokensOf } from '../../storage/history.ts';
import { tools } from '../../worker/client.ts';
import { saveFile } from '../common/files.ts';
import { useAction, useLoad } from '../common/hooks.ts';
import { Button, Notice, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { downloadProof, fileName, loadProof, ProofSummary, sitesIn } from './ProofSummary.tsx';

export const go = (route: string) => location.assign(`#${route}`);

export function ProofScreen({ id }: { id: string }) {
  const { value: proof, problem } = useLoad(() => loadProof(id), [id]);
  const [deleting, setDeleting] = useState(false);
  const action = useAction();
  if (!proof) return <Pending problem={problem} />;

  const saveTemplate = () =>
    action.run(async () => {
      const template = await (await tools()).templateFrom(proof.attestation);
      saveFile(fileName(proof, '.template.json'), template.trim());
    });
  const remove = () => action.run(() => deleteProof(id).then(() => go('history')));
  const route = encodeURIComponent(id);
  // A template is made from the attestation of one named site.
  const hasTemplate = payloadOf(proof.attestation).site && tokensOf(proof.attestation).length === 1;

  return (
    <Screen title={`Proof from ${sitesIn(proof)}`} aside={<a href="#history">All proofs</a>}>
      <ProofSummary proof={proof} />
      <ProblemNotice problem={action.problem} />
      <div className="row wrap">
        <Button kind="primary" onClick={() => downloadProof(proof)}>
          Download proof
        </Button>
        {proof.openings && (
          <Button onClick={() => go(`present/${route}`)}>Share a sealed value</Button>
        )}
        {hasTemplate && <Button onClick={() => go(`again/${route}`)}>Prove again</Button>}
        {hasTemplate && <Button onClick={saveTemplate}>Save as a template</Button>}
        <Button kind="danger" onClick={() => setDeleting(true)}>
          Delete
        </Button>
      </div>
      {deleting && (
        <Notice tone="warning">
          <p>
            Delete this proof for good? Copies that you have sent stay valid.
            {proof.openings && ' Its sealed values can then never be shared.'}
          </p>
          <div className="row">
            <Button kind="danger" onClick={remove}>
              Delete for good
            </Button>
            <Button onClick={() => setDeleting(false)}>Keep it</Button>
          </div>
        </Notice>
      )}
    </Screen>
  );
}
