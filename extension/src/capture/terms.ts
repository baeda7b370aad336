// How a template can be answered with the user's settings.
import { MODES } from '../shared/labels.ts';
import { isLoopback, parseUrl, siteOf } from '../shared/urls.ts';
import type { Settings } from '../storage/settings.ts';
import type { Template } from '../worker/tools.ts';
import { type Terms, termsOf } from './draft.ts';

type Allowed = Pick<
  Template,
  'modes' | 'allowsRelay' | 'allowsTunnel' | 'hiddenAmong' | 'maxHiddenAmong'
>;

/** The terms, or why there are none. That is for the user alone: a page must not learn the settings. */
export type Way = { terms: Terms; obstacle?: never } | { terms?: never; obstacle: string };

const WEAKEST_FIRST = ['proxy', 'split', 'mpc'] as const;
const HOST_NAME = /^([a-z0-9-]+\.)+[a-z][a-z0-9-]*$/;
const SET_A_RELAY = 'Set up a relay of your own in Settings, under Advanced.';

/** The user's own way of proving, as far as the template allows it. It is never made weaker. */
export function namedWay(template: Allowed, settings: Settings): Way {
  const modes = WEAKEST_FIRST.slice(WEAKEST_FIRST.indexOf(settings.mode));
  const mode = modes.find(
    (mode) => template.modes.includes(mode) && (template.allowsTunnel || mode === 'mpc'),
  );
  if (!mode) {
    const { name } = MODES[settings.mode];
    return { obstacle: `This request accepts no proof with your protection, “${name}”, or more.` };
  }
  if (!template.allowsTunnel && !settings.relay) {
    return { obstacle: `This request accepts only proofs made through a relay. ${SET_A_RELAY}` };
  }
  return {
    terms: termsOf({ ...settings, mode, relay: template.allowsRelay ? settings.relay : '' }),
  };
}

/** A proof that does not tell `readers`, its verifier and recipients, which listed site it is from. */
export function hiddenWay(
  template: Allowed,
  settings: Settings,
  site: string,
  readers: (string | undefined)[],
): Way {
  const { hiddenAmong: sites, maxHiddenAmong, modes, allowsRelay } = template;
  if (!sites.includes(site) || sites.length < 2) {
    return { obstacle: 'The request lists no other sites to hide it among.' };
  }
  // Otherwise one site could be listed in several spellings, and seem to be many.
  if (!sites.every((name) => HOST_NAME.test(name))) {
    return { obstacle: 'The request’s list holds something that is not a site’s name.' };
  }
  if (sites.length > maxHiddenAmong) {
    return { obstacle: `The request lists more than the limit of ${maxHiddenAmong} sites.` };
  }
  if (!modes.includes('mpc') || !allowsRelay) {
    return {
      obstacle:
        'That takes a relay and the strongest protection, which the request does not accept.',
    };
  }
  if (!settings.relay) {
    return { obstacle: `Without a relay, the verifier itself connects to it. ${SET_A_RELAY}` };
  }
  const relay = new URL(settings.relay);
  const ownsRelay = (reader?: string) =>
    reader && parseUrl(reader) && siteOf(reader) === siteOf(relay.href);
  if (!isLoopback(relay) && readers.some(ownsRelay)) {
    const whose = 'belongs to the site of the verifier or the recipient';
    return { obstacle: `Your relay sees it, and ${whose}. ${SET_A_RELAY}` };
  }
  return { terms: termsOf({ ...settings, mode: 'mpc' }) };
}
