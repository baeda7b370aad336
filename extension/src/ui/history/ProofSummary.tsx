import { formatTime, MODES } from '../../shared/labels.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Payload } from '../../shared/protocol.ts';
import { parseUrl } from '../../shared/urls.ts';
import { getProof, type Proof, payloadOf, tokensOf } from '../../storage/history.ts';
import { tools } from '../../worker/client.ts';
import { saveFile } from '../common/files.ts';
import { useLoad } from '../common/hooks.ts';
import { Notice, ProblemNotice } from '../common/Screen.tsx';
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

export const siteIn = ({ site, sites = [] }: Payload) => site ?? `one of ${sites.length} sites`;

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
        <dt>Address</dt>
        <dd>{[...addresses].join(', ')}</dd>
        {exchanges.length > 1 && (
          <>
            <dt>Login</dt>
            <dd>{same_credentials ? 'The same for all requests' : 'Not proven to be the same'}</dd>
          </>
        )}
        <dt>Seen on</dt>
        <dd>{formatTime(observed_at)}</dd>
        <dt>Signed by</dt>
        <dd>{iss}</dd>
        <dt>Made for</dt>
        <dd>{aud ?? 'Anyone who has the file'}</dd>
        <dt>Protection</dt>
        <dd>{MODES[mode].name}</dd>
      </dl>
      <Transcripts summary="Every detail in the proof" exchanges={exchanges} />
    </>
  );
}
