// Decides which failures an asker may hear of. It gets one bit, "failed" or "declined", and that
// bit must not depend on what the site says about the user. So a code that is not listed is private.
import type { Problem } from '../shared/problem.ts';

/** The verifier's own refusals, and faults of the way to it or of Jurat. */
const OF_JURAT =
  /^(unauthorized|rate_limited|download_limit|(mode|site|option|address|trust)_not_allowed|option_unknown|version_mismatch|request_(expired|fulfilled|not_found|mismatch)|internal)$/;

/** The site's TLS or its health, which are the same for every user. */
const OF_THE_SITE =
  /^(certificate_\w+|client_certificate_\w+|tls_\w+|only_\w+|unsupported_(key_exchange|signature)|bad_(finished|handshake_signature|record_tag)|handshake_refused|not_tls|unknown_site_name|profile_changed|site_(closed|timeout|unreachable)|truncated|bot_challenge|rate_limited)$/;

/** Whether a proof failed for a reason that says nothing of the user's login or data. */
export function isTechnical({ code, fault, message }: Problem, hidesSite: boolean): boolean {
  if (fault === 'user') return OF_JURAT.test(code);
  if (fault !== 'site' && !code.startsWith('site_')) return true;
  // An asker who knows which listed site is down would learn which is the user's.
  if (hidesSite) return false;
  // A 404 or a 500 can depend on the account.
  return code === 'site_status' ? /answered 50[234]/.test(message) : OF_THE_SITE.test(code);
}
