import * as v from 'valibot';
import { MODES } from '../../shared/labels.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Settings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';

const Info = v.object({
  protocol_versions: v.array(v.number()),
  modes: v.array(v.string()),
  anonymous: v.boolean(),
});

/** Throws unless a proof with these settings could start. */
export async function testConnection({ verifier, mode, token }: Settings): Promise<void> {
  const fail = (code: string, message: string) => new ProblemError(code, 'verifier', message);
  const options = {
    credentials: 'omit',
    cache: 'no-store',
    signal: AbortSignal.timeout(8000),
  } as const;
  const response = await fetch(`${verifier}/v1/info`, options).catch(() => undefined);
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
      `This verifier does not offer “${MODES[mode].name}” protection. Choose another below.`,
    );
  }
  if (!info.output.anonymous && !token) {
    throw fail(
      'unauthorized',
      'This verifier needs an access key. Ask its operator for one, and enter it under Advanced.',
    );
  }
}
