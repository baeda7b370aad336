import { formatTime, MODES } from '../../shared/labels.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Payload } from '../../shared/protocol.ts';
import { parseUrl } from '../../shared/urls.ts';
import { getProof, type Proof, payloadOf, tokensOf } from '../../storage/history.ts';
import { tools } from '../../worker/client.ts';
import { saveFile } from '../common/files.ts';
import { useLoad } from '../common/hooks.ts';
import { Notice, ProblemNotice, Term } from '../common/Screen.tsx';
import { HiddenSite } from '../hiding/Notices.tsx';
import { addressOf, Transcripts } from '../review/Transcript.tsx';
import { Sentences } from './Sentences.tsx';

export async function loadProof(id: string): Promise<Proof> {
  const proof = await getProof(id);
  if (proof) return proof;
  throw new ProblemError(
    'proof_gone',
    'user',
    'This proof was deleted. Choose another in History.',
  );
}

const siteIn = ({ site, sites = [] }: Payload) => site ?? `one of ${sites.length} sites`;

export const sitesIn = ({ attestation }: Proof) =>
  tokensOf(attestation).map(payloadOf).map(siteIn).join(', ');

export function fileName({ attestation }: Proof, ending: string): string {
  const { site = 'hidden-site', observed_at } = payloadOf(attestation);
  return `${site}-${new Date(observed_at * 1000).toISOString().slice(0, 10)}${ending}`;
}

export const downloadProof = (proof: Proof) =>
  saveFile(fileName(proof, '.jurat'), proof.attestation);

/** A bundle is shown host by host. */
export function ProofSummary({ proof }: { proof: Proof }) {
  const tokens = tokensOf(proof.attestation);
  if (tokens.length === 1) return <HostSummary proof={proof} />;
  return tokens.map((attestation) => (
    <section key={attestation} className="stack">
      <h2>{siteIn(payloadOf(attestation))}</h2>
      <HostSummary proof={{ ...proof, attestation }} />
    </section>
  ));
}

function HostSummary({ proof }: { proof: Proof }) {
  const payload = payloadOf(proof.attestation);
  const { site, sites, exchanges, observed_at, iss, aud, mode, same_credentials } = payload;
  const said = useLoad(
    async () => (await tools()).readSentences(proof.attestation),
    [proof.attestation],
  );
  const addresses = new Set(exchanges.map(({ request }) => addressOf(site, request)));
  const hasContext = exchanges.some(({ fields, claims, commitments }) =>
    [...fields, ...claims, ...commitments].some(({ context }) => context),
  );
  return (
    <>
      {proof.imported && (
        <Notice tone="info">
          This proof came from a file, and its signature has not been checked. To check it, drop it
          on the /verify page of a verifier that you trust.
        </Notice>
      )}
      {hasContext && (
        <Notice tone="warning">
          An earlier Jurat made this proof. It says what text surrounds a value, but not where in
          the page that stands, so a recipient may refuse it. The text is in the details below.
        </Notice>
      )}
      {said.value && <Sentences sentences={said.value} labels={proof.labels} />}
      <ProblemNotice problem={said.problem} />
      <dl className="terms">
        {sites && <HiddenSite sites={sites} own={parseUrl(proof.page)?.hostname} />}
        <Term name="Address">{[...addresses].join(', ')}</Term>
        {exchanges.length > 1 && (
          <Term name="Login">
            {same_credentials ? 'The same for all requests' : 'Not proven to be the same'}
          </Term>
        )}
        <Term name="Seen on">{formatTime(observed_at)}</Term>
        <Term name="Signed by">{iss}</Term>
        <Term name="Made for">{aud ?? 'Anyone who has the file'}</Term>
        <Term name="Protection">{MODES[mode].name}</Term>
      </dl>
      <Transcripts summary="Every detail in the proof" exchanges={exchanges} />
    </>
  );
}
