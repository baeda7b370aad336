import { useState } from 'react';
import { routeOf, termsOf } from '../../capture/draft.ts';
import { homeOf } from '../../capture/from-template.ts';
import { loadSettings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import { Consent } from '../ask/Consent.tsx';
import { TemplateFlow } from '../ask/TemplateFlow.tsx';
import { useLoad } from '../common/hooks.ts';
import { Pending } from '../common/Screen.tsx';
import { loadProof } from './ProofSummary.tsx';

async function load(proofId: string) {
  const proof = await loadProof(proofId);
  const terms = termsOf(await loadSettings());
  const way = { mode: terms.mode, route: routeOf(terms) };
  const template = await (await tools()).templateToRepeat(proof.attestation, way);
  return { proof, template, terms };
}

/** Proves the same things as an earlier proof, with today's values and login. */
export function AgainFlow({ proofId }: { proofId: string }) {
  const [id] = useState(() => crypto.randomUUID());
  const { value, problem } = useLoad(() => load(proofId), [proofId]);
  if (!value) return <Pending problem={problem} />;
  const { proof, template, terms } = value;
  const offer = { template, home: homeOf(template, proof.page), terms, prepares: true };
  return (
    <TemplateFlow
      id={id}
      labels={proof.labels}
      consent={(onAgree) => (
        <Consent
          title="Prove it again"
          about={template.site}
          asked={template.requests}
          labels={proof.labels}
          quit="Cancel"
          offer={offer}
          onAgree={onAgree}
        />
      )}
    />
  );
}
