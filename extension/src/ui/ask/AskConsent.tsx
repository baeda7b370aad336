import { useEffect, useState } from 'react';
import { browser } from 'wxt/browser';
import type { Asked } from '../../capture/ask.ts';
import { homeOf } from '../../capture/from-template.ts';
import { hiddenWay, namedWay } from '../../capture/terms.ts';
import { loadSettings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import type { Template } from '../../worker/tools.ts';
import { useLoad } from '../common/hooks.ts';
import { Pending, ProblemNotice } from '../common/Screen.tsx';
import { type Chosen, SiteChoice } from '../hiding/SiteChoice.tsx';
import { ClaimedAudience } from '../review/ClaimedAudience.tsx';
import { Consent } from './Consent.tsx';
import { Obstacle } from './Obstacle.tsx';
import type { Agreement } from './TemplateFlow.tsx';

interface Props {
  origin: string;
  request: Asked;
  /** Who gets the proof, if the audience is no more than its claim. */
  receiver?: string;
  template: Template;
  onAgree(agreement: Agreement): void;
}

/** The user may set a relay while this screen is open. */
function useSettings() {
  const { value, problem, reload } = useLoad(loadSettings, []);
  useEffect(() => {
    browser.storage.local.onChanged.addListener(reload);
    return () => browser.storage.local.onChanged.removeListener(reload);
  }, [reload]);
  return { settings: value, problem };
}

/** Every name on this screen comes from the browser or from checked data. */
export function AskConsent({ origin, request, receiver, template, onAgree }: Props) {
  const { template: _, ...asked } = request;
  const { settings, problem } = useSettings();
  const hasList = template.hiddenAmong.length > 0;
  const [chosen, setChosen] = useState<Chosen>(
    hasList ? { named: false } : { site: template.site, named: true },
  );
  const { site, named } = chosen;
  const atSite = useLoad(async () => {
    return site && site !== template.site
      ? (await tools()).templateAt(template.json, site)
      : template;
  }, [template, site]);
  if (!settings) return <Pending problem={problem} />;

  const ownVerifier = asked.verifier === settings.verifier;
  const hidden = site
    ? hiddenWay(template, settings, site, [asked.verifier, origin, asked.audience])
    : undefined;
  const way = named ? namedWay(template, settings) : hidden;
  const own = [template, atSite.value].find((known) => known?.site === site);
  const offer = way?.terms &&
    own && {
      template: own,
      // The asker's address could lead back to the asker, and so tell which site was chosen.
      home: homeOf(own, named ? own.loginUrl : undefined),
      terms: { ...way.terms, ...asked, receiver, token: ownVerifier ? way.terms.token : undefined },
      hidesSite: !named,
      // A verifier that holds the request would tell its owner that the user is logged in. And a
      // request's size is a clue to a hidden site.
      prepares: ownVerifier && !asked.request_id && named,
    };
  const sites = [...new Set([...template.hiddenAmong, template.site])].sort();

  return (
    <Consent
      title={`${new URL(origin).hostname} asks for a proof`}
      about={hasList ? `one of ${sites.length} sites` : template.site}
      asked={template.requests}
      quit="Decline"
      offer={offer}
      onAgree={onAgree}
    >
      <ClaimedAudience terms={{ ...asked, receiver }} />
      {hasList && (
        <SiteChoice
          sites={sites}
          nameable={template.site}
          hidden={hidden}
          chosen={chosen}
          onChange={setChosen}
        />
      )}
      <ProblemNotice problem={atSite.problem} />
      {named && way?.obstacle && <Obstacle>{way.obstacle}</Obstacle>}
      <dl className="terms">
        <dt>Asked by</dt>
        <dd>{origin}</dd>
        {asked.audience !== origin && !receiver && (
          <>
            <dt>On behalf of</dt>
            <dd>{asked.audience}</dd>
          </>
        )}
        <dt>Verifier</dt>
        <dd>
          {new URL(asked.verifier).host}
          <small>
            {ownVerifier ? 'The one in your settings.' : 'Chosen by the site that asks.'} It never
            sees your login.
          </small>
        </dd>
      </dl>
    </Consent>
  );
}
