import { expect, test } from 'vitest';
import { parseSettings, type Settings } from '../storage/settings.ts';
import { hiddenWay, namedWay } from './terms.ts';

type Allowed = Parameters<typeof namedWay>[0];

const RELAY = 'ws://127.0.0.1:7048';
const template = (changes: Partial<Allowed>): Allowed => ({
  modes: ['mpc'],
  maxHiddenAmong: 64,
  allowsRelay: true,
  allowsTunnel: true,
  hiddenAmong: ['a.example', 'b.example'],
  ...changes,
});
const named = (changes: Partial<Allowed>, settings: Partial<Settings> = {}) =>
  namedWay(template(changes), parseSettings(settings));
const hidden = (changes: Partial<Allowed>, settings: Partial<Settings> = { relay: RELAY }) =>
  hiddenWay(template(changes), parseSettings(settings), 'b.example', [
    'https://verifier.example',
    'no address',
    'https://lender.example',
  ]);

test('a template raises the protection, and never lowers it', () => {
  expect(named({ modes: ['split', 'mpc'] }, { mode: 'proxy' }).terms?.mode).toBe('split');
  expect(named({ modes: ['proxy'] }).obstacle).toMatch(/no proof with your protection/);
});

test('no proof is offered by a route that the template refuses', () => {
  expect(named({ allowsRelay: false }, { relay: RELAY }).terms?.relay).toBeUndefined();
  expect(named({ allowsTunnel: false }).obstacle).toMatch(/only proofs made through a relay/);
  expect(
    named({ allowsTunnel: false, modes: ['proxy', 'mpc'] }, { relay: RELAY, mode: 'proxy' }).terms,
  ).toMatchObject({ mode: 'mpc', relay: RELAY });
});

test('a hidden site takes the relay and mpc, whatever protection is set', () => {
  const { terms } = hidden({ modes: ['proxy', 'mpc'] }, { relay: RELAY, mode: 'proxy' });
  expect(terms).toMatchObject({ mode: 'mpc', relay: RELAY });
});

test('where the site cannot be hidden there is a reason, and no other terms in its place', () => {
  const many = Array.from({ length: 64 }, (_, index) => `s${index}.example`);
  const cases = [
    [hidden({}, {}), /Without a relay/],
    [hidden({}, { relay: 'wss://relay.verifier.example' }), /site of the verifier/],
    [hidden({}, { relay: 'wss://relay.lender.example' }), /or the recipient/],
    [hidden({ modes: ['split'] }), /does not accept/],
    [hidden({ allowsRelay: false }), /does not accept/],
    [hidden({ hiddenAmong: ['b.example'] }), /no other sites/],
    [hidden({ hiddenAmong: ['a.example', 'c.example'] }), /no other sites/],
    [hidden({ hiddenAmong: ['b.example', ...many] }), /limit of 64/],
    ...['B.example', 'b.example.', 'a.example@b.example', 'b.example/#', '192.0.2.1'].map(
      (alias) => [hidden({ hiddenAmong: ['b.example', alias] }), /not a site’s name/] as const,
    ),
  ] as const;
  for (const [way, reason] of cases)
    expect(way).toEqual({ obstacle: expect.stringMatching(reason) });
});
