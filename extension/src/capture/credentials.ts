// Turns a page's call into the request that a proof sends. Each byte of it costs about 600 of upload.
import type { Call } from '../page/calls.ts';
import type { Header, HttpRequest } from '../shared/protocol.ts';
import { fetchMetadata } from './browser-headers.ts';
import { headerValue, isSafe, isSuccess, type Source } from './source.ts';

const ANALYTICS_COOKIE =
  /^(_ga($|_)|_gid$|_gat($|_)|_gac_|_gcl_|__gads$|__gpi$|__utm|_fb[pc]$|_hj|_cl[cs]k$|_uet[sv]id$|_pk_|_pin_unauth$|_ttp$|_tt_enable|_rdt_uuid$|_scid|_ym_|_mkto_trk$|__hs(tc|sc|src)$|hubspotutk$|ajs_|amp_|amplitude_id|mp_.*_mixpanel$|ph_.*_posthog$|_dd_s$|AMCVS?_|s_(cc|sq|vi|fid)$|utag_main|optimizelyEndUserId$|_vwo_|_vis_opt_|intercom-|Optanon)/i;
const TRACING_HEADER =
  /^(traceparent|tracestate|baggage|b3|sentry-trace|newrelic|request-(id|context)|x-(request-id|b3-.*|datadog-.*|newrelic-.*|amzn-trace-id|cloud-trace-context))$/i;
/** The prover writes these itself, or refuses them. */
const RESERVED_HEADER =
  /^(host|cookie|connection|content-length|accept-encoding|transfer-encoding|range|te|upgrade|expect|if-.*)$/i;
/** Only the browser may set these. Sites rely on that, and a page can forge a recorded call. */
const BROWSER_HEADER =
  /^(origin|referer|sec-.*|proxy-.*|access-control-request-.*|accept-charset|cookie2|set-cookie|date|dnt|keep-alive|trailer|via|user-agent)$/i;
export const METHOD_HEADER = /^x-(http-method(-override)?|method-override)$/i;
export const CREDENTIAL_HEADER = /auth|token|[cx]srf|api-?key|session/i;

/** It can change how a number reads, so it is sent only on the user's word, and is then shown. */
export const LANGUAGE = 'header:accept-language';

/** Such as `Bearer `. A refresh call may use the same header with another scheme. */
export const schemeOf = (value: string) => /^\w+ /.exec(value)?.[0];

/** A header or a cookie that the user may send or leave out. */
export interface Part {
  /** Such as `header:accept` or `cookie:session`. */
  id: string;
  kind: 'header' | 'cookie';
  name: string;
  value: string;
  sent: boolean;
}

export interface Surroundings {
  /** The origin of the tab's page. */
  page: string;
  calls: Call[];
  cookies: Header[];
  userAgent: string;
  clientHints: Header[];
  languages: readonly string[];
}

const pageMaySet = ([name, value]: Header) =>
  !BROWSER_HEADER.test(name) && !(METHOD_HEADER.test(name) && /connect|trac[ek]/i.test(value));

/** The value that the same origin last accepted for a header, since tokens rotate. */
function newest(source: Source, [name, value]: Header, calls: Call[]): string {
  if (!CREDENTIAL_HEADER.test(name)) return value;
  const { origin } = new URL(source.url);
  const later = calls
    .filter((call) => call.sentAt > source.sentAt && isSuccess(call))
    .filter((call) => new URL(call.url).origin === origin)
    .sort((a, b) => b.sentAt - a.sentAt)
    .map((call) => headerValue(call.headers, name.toLowerCase()));
  return later.find((other) => other !== undefined && schemeOf(other) === schemeOf(value)) ?? value;
}

/** The headers that a page gave its call, and that a proof can send again. */
export const repeatableHeaders = ({ headers }: Source): Header[] =>
  headers.filter(([name]) => !RESERVED_HEADER.test(name)).filter(pageMaySet);

/** Everything that the request could carry. `overrides` holds the user's own choices. */
export function partsOf(
  source: Source,
  around: Surroundings,
  overrides: Record<string, boolean> = {},
) {
  const part = (kind: Part['kind'], [name, value]: Header, needed: boolean): Part => {
    const id = `${kind}:${kind === 'header' ? name.toLowerCase() : name}`;
    return { id, kind, name, value, sent: overrides[id] ?? (needed && id !== LANGUAGE) };
  };
  const caller = source.frame ?? around.page;
  // One frame's call must not borrow another's token.
  const calls = around.calls.filter(({ frame = around.page }) => frame === caller);
  const isCors = new URL(source.url).origin !== caller && source.mode !== 'no-cors';
  const own = repeatableHeaders(source)
    .map((header): Header => [header[0], newest(source, header, calls)])
    .map((header) => part('header', header, !TRACING_HEADER.test(header[0])));
  const browsers = [
    part('header', ['User-Agent', around.userAgent], true),
    part('header', ['Accept', '*/*'], true),
    part('header', ['Accept-Language', around.languages.slice(0, 2).join()], false),
    part('header', ['Origin', caller], isCors || !isSafe(source)),
    part('header', ['Referer', `${caller}/`], false),
    ...[...fetchMetadata(source, caller), ...around.clientHints].map((it) =>
      part('header', it, true),
    ),
  ].filter(({ id }) => !own.some((header) => header.id === id));
  const cookies = around.cookies.map((cookie) =>
    part('cookie', cookie, !ANALYTICS_COOKIE.test(cookie[0])),
  );
  return [...own, ...browsers, ...cookies];
}

export function requestOf({ method, url, body }: Source, parts: Part[]): HttpRequest {
  const sent = (kind: Part['kind']) => parts.filter((part) => part.sent && part.kind === kind);
  const headers = sent('header').map(({ name, value }): Header => [name, value]);
  const cookies = sent('cookie').map(({ name, value }) => (name ? `${name}=${value}` : value));
  if (cookies.length > 0) headers.push(['Cookie', cookies.join('; ')]);
  return { method, url, headers, body };
}
