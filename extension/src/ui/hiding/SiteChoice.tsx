import { useId } from 'react';
import type { Way } from '../../capture/terms.ts';
import { visible } from '../../shared/labels.ts';
import { domainOf } from '../../shared/urls.ts';
import { Obstacle } from '../ask/Obstacle.tsx';
import { Check, Notice } from '../common/Screen.tsx';
import { Clues } from './Notices.tsx';

export interface Chosen {
  site?: string;
  /** The user lets the proof name the site. Only their own tick sets it. */
  named: boolean;
}

interface Props {
  sites: string[];
  /** The one site that the request accepts by name. */
  nameable: string;
  hidden?: Way;
  chosen: Chosen;
  onChange(chosen: Chosen): void;
}

/** Which of a request's sites is the user's, and whether the proof may say so. */
export function SiteChoice({ sites, nameable, hidden, chosen, onChange }: Props) {
  const name = useId();
  const { site, named } = chosen;
  const [domain, ...otherDomains] = new Set(sites.map((option) => domainOf(option)));
  return (
    <fieldset className="card">
      <legend>Which site is yours?</legend>
      {sites.map((option) => (
        <Check
          key={option}
          group={name}
          checked={option === site}
          onChange={() => onChange({ site: option, named: false })}
        >
          {visible(option)}
        </Check>
      ))}
      {hidden?.terms && !named && (
        <Notice tone="good">
          <b>The proof will not say which.</b> Only your relay is told. It gets the certificate of
          every listed site alike, so each sees a visit from your internet address.
          <Clues />
        </Notice>
      )}
      {hidden?.terms && !named && domain && otherDomains.length === 0 && (
        <Notice tone="warning">
          Every listed site is a part of <b>{domain}</b>, so the proof does tell that much.
        </Notice>
      )}
      {hidden?.obstacle && !named && (
        <Obstacle>
          <b>Jurat cannot hide which site it is.</b> {hidden.obstacle}
          {site !== nameable && ` The request does not accept a proof that names ${site}.`}
        </Obstacle>
      )}
      {site === nameable && (
        <Check checked={named} onChange={(ticked) => onChange({ site, named: ticked })}>
          Tell the verifier and the recipient that it is {site}
        </Check>
      )}
    </fieldset>
  );
}
