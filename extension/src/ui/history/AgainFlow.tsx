import { useState } from 'react';
import { routeOf, termsOf } from '../../capture/draft.ts';
import { homesOf } from '../../capture/from-template.ts';
import type { Settings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import { Consent } from '../ask/Consent.tsx';
import { TemplateFlow } from '../ask/TemplateFlow.tsx';
import { useLoad } from '../common/hooks.ts';
import { Pending } from '../common/Screen.tsx';
import { useSettings } from '../common/use-settings.ts';
import { loadProof } from './ProofSummary.tsx';

async function load(proofId: string, settings: Settings) {
  const proof = await loadProof(proofId);
  const terms = termsOf(settings);
  const way = { mode: terms.mode, route: routeOf(terms) };
  const template = await (await tools()).templateToRepeat(proof.attestation, way);
  return {
    proof,
    offer: { template, homes: homesOf(template, proof.page), terms, prepares: true },
  };
}

/** Proves the same things as an earlier proof, with today's values and login. */
export function AgainFlow({ proofId }: { proofId: string }) {
  const [id] = useState(() => crypto.randomUUID());
  const { value: settings, problem: unreadable } = useSettings();
  const { value, problem } = useLoad(
    async () => settings && load(proofId, settings),
    [proofId, settings],
  );
  if (!value) return <Pending problem={problem ?? unreadable} />;
  const { proof, offer } = value;
  const { template } = offer;
  return (
    <TemplateFlow
      id={id}
      labels={proof.labels}
      offer={offer}
      consent={(onAgree) => (
        <Consent
          title="Prove it again"
          template={template}
          labels={proof.labels}
          quit="Cancel"
          offer={offer}
          onAgree={onAgree}
        />
      )}
    />
  );
}
