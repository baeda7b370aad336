import * as v from 'valibot';
import { withSockets } from '../../engine/sockets.ts';
import { MODES } from '../../shared/labels.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Settings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';

const Info = v.object({
  protocol_versions: v.array(v.number()),
  modes: v.array(v.string()),
  anonymous: v.boolean(),
  token_accepted: v.optional(v.boolean()),
});

/** Throws unless a proof with these settings could start. */
export async function testConnection(settings: Settings): Promise<void> {
  await testVerifier(settings);
  await testSockets(settings);
}

/** Opens a WebSocket to each peer. A proxy may answer plain requests, and not pass WebSockets on. */
const testSockets = ({ verifier, relay }: Settings) =>
  withSockets({ verifier, relay }, async (network) => {
    await network.connect();
    // A relay takes the socket before it dials. It is asked for its own address, so no site hears of it.
    if (relay) await network.dial(new URL(relay).hostname, Number(new URL(relay).port || 443));
  });

async function testVerifier({ verifier, mode, token }: Settings): Promise<void> {
  const fail = (code: string, message: string) => new ProblemError(code, 'verifier', message);
  const wrongKey = fail('unauthorized', 'The verifier does not know this access key.');
  if (!/^[ -~]*$/.test(token)) throw wrongKey;
  const response = await fetch(`${verifier}/v1/info`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    credentials: 'omit',
    cache: 'no-store',
    signal: AbortSignal.timeout(8000),
  }).catch(() => undefined);
  if (response?.status === 429) throw fail('rate_limited', 'The verifier answered 429.');
  const info = v.safeParse(Info, await response?.json().catch(() => undefined));
  if (!info.success) {
    throw fail(
      'verifier_unreachable',
      `No verifier answers at ${verifier}. Check the address, and that the verifier is running.`,
    );
  }
  const ours = await (await tools()).protocolVersions();
  if (!ours.some((version) => info.output.protocol_versions.includes(version))) {
    throw fail(
      'version_mismatch',
      `This verifier speaks version ${info.output.protocol_versions.join(', ')} of the protocol, and this extension version ${ours.join(', ')}. Update the older one.`,
    );
  }
  if (!info.output.modes.includes(mode)) {
    throw fail(
      'mode_not_allowed',
      `This verifier does not offer “${MODES[mode].name}” protection. Choose another in Settings.`,
    );
  }
  if (token && !info.output.token_accepted) throw wrongKey;
  if (!info.output.anonymous && !token) {
    throw fail('unauthorized', 'This verifier serves only users with an access key.');
  }
}
