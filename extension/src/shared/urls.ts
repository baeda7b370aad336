import { getDomain } from 'tldts';
import { ProblemError } from './problem.ts';

/** The domain that one owner holds. An IP address has none, nor has a public suffix like `co.uk`. */
export const domainOf = (hostname: string) => getDomain(hostname, { allowPrivateDomains: true });

/** The name that a site's hosts share: `bank.example` for `https://www.bank.example/a`. */
export function siteOf(url: string): string {
  const { hostname } = new URL(url);
  return domainOf(hostname) ?? hostname;
}

export const isLoopback = ({ hostname }: URL) =>
  ['localhost', '127.0.0.1', '[::1]'].includes(hostname);

/** Whether nobody on the network can pose as this address. */
export const isSecure = (url: URL) =>
  url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));

export function parseUrl(text: unknown): URL | undefined {
  return typeof text === 'string' && URL.canParse(text) ? new URL(text) : undefined;
}

/** A verifier's address in canonical form, with no slash at its end. */
export function verifierAddress(text: string): string {
  const trimmed = text.trim();
  const url = parseUrl(trimmed.includes('://') ? trimmed : `https://${trimmed}`);
  if (!url || !isSecure(url) || url.username || url.password || url.search || url.hash) {
    throw new ProblemError(
      'invalid_verifier',
      'user',
      'Give the verifier’s address like https://verifier.example. Plain http works only for this computer.',
    );
  }
  return url.href.replace(/\/+$/, '');
}

/** A relay's address in canonical form. */
export function relayAddress(text: string): string {
  const url = parseUrl(text.trim().replace(/^http/, 'ws'));
  if (url?.protocol === 'wss:' || (url?.protocol === 'ws:' && isLoopback(url))) {
    return url.href.replace(/\/+$/, '');
  }
  throw new ProblemError(
    'invalid_relay',
    'user',
    'Give the relay’s address like ws://127.0.0.1:7048, or leave it empty.',
  );
}
