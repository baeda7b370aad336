// Draws what a request asks for. The wording of each value comes from core-rs/attestation.

import { drawSpan, element } from '../verify/draw.js';

/**
 * @import { Span } from '../verify/types.js'
 * @typedef {{ kind: keyof typeof KINDS, spans: Span[], label?: string }} Ask
 * @typedef {{ site: string, items: Ask[] }} Wanted
 */

const KINDS = {
  shown: 'You show',
  proven: 'You prove, and hide the value',
  sealed: 'You seal, and may show later',
  pseudonym: 'They get a lasting name for',
  tied: 'You hide, and prove to be the same',
};

/**
 * One list for each site.
 * @param {Wanted[]} requests
 * @param {string[]} hiddenAmong The sites of which the proof may be from any one.
 */
export function drawAsks(requests, hiddenAmong) {
  return [...new Set(requests.map(({ site }) => site))].flatMap((site) => {
    const items = requests.flatMap((request) => (request.site === site ? request.items : []));
    const list = items.length
      ? element('ul.items', ...items.map(drawAsk))
      : element('p', 'You show only that it answers you.');
    return [element('h3', ...drawSites(site, hiddenAmong)), list];
  });
}

/**
 * @param {string} site
 * @param {string[]} hiddenAmong
 */
function drawSites(site, hiddenAmong) {
  const sites = [...new Set([site, ...hiddenAmong])];
  const names = sites.flatMap((name) => [', ', element('bdi.value', name)]).slice(1);
  return sites.length > 1
    ? ['From any one of ', ...names, '. The proof need not say which.']
    : ['From ', ...names];
}

/** @param {Ask} ask */
function drawAsk({ kind, spans, label }) {
  const body = element('div', ...spans.map(drawSpan));
  if (label) body.prepend(element('strong', element('bdi', label)));
  return element('li', element('span.kind', KINDS[kind]), body);
}
