import { useMemo, useState } from 'react';
import { type Asked, receiverOf } from '../../capture/ask.ts';
import { homesOf } from '../../capture/from-template.ts';
import { hiddenWay, namedWay } from '../../capture/terms.ts';
import { parseUrl } from '../../shared/urls.ts';
import type { Settings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import type { Template } from '../../worker/tools.ts';
import { useLoad } from '../common/hooks.ts';
import { ProblemNotice, Term } from '../common/Screen.tsx';
import { type Chosen, SiteChoice } from '../hiding/SiteChoice.tsx';
import { ClaimedAudience } from '../review/ClaimedAudience.tsx';
import { Consent } from './Consent.tsx';
import { Obstacle } from './Obstacle.tsx';
import { type Offer, TemplateFlow } from './TemplateFlow.tsx';

interface Props {
  id: string;
  origin: string;
  request: Asked;
  template: Template;
  settings: Settings;
  /** The user refused the browser's prompt for this site. */
  onDenied(site: string): void;
}

/** How the request can be answered from the chosen site, with the settings as they are now. */
function useOffer({ origin, request, template, settings }: Props, { site, named }: Chosen) {
  const { value: atSite, problem } = useLoad(async () => {
    return site && site !== template.site
      ? (await tools()).templateAt(template.json, site)
      : template;
  }, [template, site]);
  const own = [template, atSite].find((known) => known?.site === site);
  const ways = useMemo(() => {
    const { template: _, ...asked } = request;
    const ownVerifier = asked.verifier === settings.verifier;
    const receiver = receiverOf(request, origin, settings.verifier);
    const hidden = site
      ? hiddenWay(template, settings, site, [asked.verifier, origin, asked.audience])
      : undefined;
    const way = named ? namedWay(template, settings) : hidden;
    const offer: Offer | undefined = way?.terms &&
      own && {
        template: own,
        // The asker's address could lead back to the asker, and so tell which site was chosen.
        homes: homesOf(own, named ? own.loginUrl : undefined),
        terms: {
          ...way.terms,
          ...asked,
          receiver,
          token: ownVerifier ? way.terms.token : undefined,
        },
        hidesSite: !named,
        // A verifier that holds the request would tell its owner that the user is logged in. And a
        // request's size is a clue to a hidden site.
        prepares: ownVerifier && !asked.request_id && named,
      };
    return { offer, hidden, receiver, ownVerifier, obstacle: named ? way?.obstacle : undefined };
  }, [origin, request, template, settings, site, named, own]);
  return { ...ways, problem };
}

/** Every name on this screen comes from the browser or from checked data, or is quoted as the asker's. */
export function AskConsent(props: Props) {
  const { id, origin, request, template, onDenied } = props;
  const { audience, verifier } = request;
  const hasList = template.hiddenAmong.length > 0;
  const [chosen, setChosen] = useState<Chosen>(
    hasList ? { named: false } : { site: template.site, named: true },
  );
  const { offer, hidden, receiver, ownVerifier, obstacle, problem } = useOffer(props, chosen);
  const sites = [...new Set([...template.hiddenAmong, template.site])].sort();
  const recipient = parseUrl(receiver ?? audience)?.hostname || audience;

  const consent = (onAgree: () => void) => (
    <Consent
      title={`${new URL(origin).hostname} asks for a proof`}
      about={hasList ? `one of ${sites.length} sites` : undefined}
      template={template}
      author={recipient}
      quit="Decline"
      offer={offer}
      onAgree={onAgree}
      onDenied={onDenied}
    >
      <ClaimedAudience terms={{ audience, receiver }} />
      {hasList && (
        <SiteChoice
          sites={sites}
          nameable={template.site}
          hidden={hidden}
          chosen={chosen}
          onChange={setChosen}
        />
      )}
      <ProblemNotice problem={problem} />
      {obstacle && <Obstacle>{obstacle}</Obstacle>}
      <dl className="terms">
        <Term name="Asked by">{origin}</Term>
        {audience !== origin && !receiver && <Term name="On behalf of">{audience}</Term>}
        <Term name="Verifier">
          {new URL(verifier).host}
          <small>
            {ownVerifier ? 'The one in your settings.' : 'Chosen by the site that asks.'} It never
            sees your login.
          </small>
        </Term>
      </dl>
    </Consent>
  );
  return <TemplateFlow id={id} offer={offer} recipient={recipient} consent={consent} />;
}
