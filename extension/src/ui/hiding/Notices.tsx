import { type Ring, toldApart } from '../../hiding/ring.ts';
import { Notice, Term } from '../common/Screen.tsx';

/** What no proof can hide. */
export function Clues() {
  return (
    <small>
      It can still be guessed from the values that you show, and from the path, the names of headers
      and keys, the sizes, the timing and the kind of encryption, wherever the sites differ in
      these. Whoever runs a listed site knows whether it is yours.
    </small>
  );
}

/** The rows of a `terms` list that stand for a hidden site's name. */
export function HiddenSite({ sites, own }: { sites: string[]; own?: string }) {
  return (
    <Term name="Site">
      One of {sites.join(', ')}
      <small>
        The proof does not say which, and the verifier is not told.
        {own && ` Only this browser, and its backups, know that yours is ${own}.`}
      </small>
      <Clues />
    </Term>
  );
}

export function ToldApart({ ring, site }: { ring: Ring; site: string }) {
  const others = toldApart(ring, site);
  if (others.length === 0) return null;
  const alone = others.length === ring.members.length - 1;
  return (
    <Notice tone="warning">
      <b>
        {alone
          ? `Whoever checks can tell that it is ${site}.`
          : `Whoever checks can rule out ${others.join(', ')}.`}
      </b>{' '}
      The proof names the kind of encryption, and {alone ? 'the other sites' : 'those'} use another.
    </Notice>
  );
}
