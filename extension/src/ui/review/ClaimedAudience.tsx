import type { Terms } from '../../capture/draft.ts';
import { visible } from '../../shared/labels.ts';
import { Notice } from '../common/Screen.tsx';

/** Warns when the site that gets a proof says that it is for someone else. */
export function ClaimedAudience({ terms }: { terms: Pick<Terms, 'receiver' | 'audience'> }) {
  const { receiver, audience = '' } = terms;
  if (!receiver) return null;
  return (
    <Notice tone="warning">
      <b>{receiver} will receive this proof.</b> It claims to ask for “
      <bdi>{visible(audience)}</bdi>”, which Jurat cannot check. It could use your proof there as
      its own, so go on only if they sent you this link themselves.
    </Notice>
  );
}
