import { useState } from 'react';
import { termsOf } from '../../capture/draft.ts';
import { loadSettings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import { homeOf } from '../ask/AskFlow.tsx';
import { TemplateFlow } from '../ask/TemplateFlow.tsx';
import { useLoad } from '../common/hooks.ts';
import { Pending } from '../common/Screen.tsx';
import { loadProof } from './ProofSummary.tsx';

async function load(proofId: string) {
  const proof = await loadProof(proofId);
  const api = await tools();
  const template = await api.readTemplate(await api.templateFrom(proof.attestation));
  return { proof, template, terms: termsOf(await loadSettings()) };
}

/** Proves the same things as an earlier proof, with today's values and login. */
export function AgainFlow({ proofId }: { proofId: string }) {
  const [id] = useState(() => crypto.randomUUID());
  const { value, problem } = useLoad(() => load(proofId), [proofId]);
  if (!value) return <Pending problem={problem} />;
  const { proof, template, terms } = value;
  const home = homeOf(template, proof.page);
  return (
    <TemplateFlow
      id={id}
      title="Prove it again"
      template={template}
      home={home}
      terms={terms}
      labels={proof.labels}
      prepares
    />
  );
}
