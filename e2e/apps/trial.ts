// Tries the listed values of one site in one browser.
import { createRemoteJWKSet, jwtVerify } from 'jose';
import type { Exchange, Payload } from '../../core-rs/bindings/node/src/types.ts';
import type { Either, Tab } from '../support/either-browser.ts';
import type { Answer, Front } from '../support/front.ts';
import type { Verifier } from '../support/programs.ts';
import { type App, PASSWORD, USER } from './app.ts';
import { isRight } from './oracle.ts';
import { type Attempt, attempt, startPicker } from './person.ts';
import { click, find, show } from './screen.ts';
import type { View } from './value.ts';

export interface Rig {
  browser: Either;
  front: Front;
  verifier: Verifier;
  /** False to stop at the review. */
  signs: boolean;
}

export interface Outcome extends Attempt {
  name: string;
  verdict: 'right' | 'refused' | 'wrong';
  exchanges: Exchange[];
  /** What the site sent since the page was opened. */
  answers: Answer[];
  seconds: number;
}

/** More of a page. Playwright has the first way to set its size, and puppeteer the second. */
interface Driven {
  setViewportSize?(size: object): Promise<void>;
  setViewport?(size: object): Promise<void>;
  on(event: 'dialog', listener: (dialog: { accept(): Promise<void> }) => void): void;
}

/** Logs in, and allows Jurat on the site. */
async function enter({ browser, front }: Rig, host: string, login: App['login']): Promise<Tab> {
  await browser.agreeTo(host);
  const tab = await browser.newTab();
  const driven = tab as unknown as Driven;
  // In a smaller window the applications change their layouts.
  await (driven.setViewportSize ?? driven.setViewport)?.call(tab, { width: 1280, height: 900 });
  // JupyterLab asks before it lets the user leave a notebook.
  driven.on('dialog', (dialog) => dialog.accept().catch(() => {}));
  await tab.goto(front.origin(host) + login.path);
  for (const [at, text] of [
    [login.user, USER],
    [login.password, PASSWORD],
  ] as const) {
    if (!at) continue;
    await click(tab, { at });
    await tab.keyboard.type(text);
  }
  await tab.keyboard.press('Enter');
  await find(tab, { at: login.done });
  await startPicker(browser, tab);
  await tab.keyboard.press('Escape');
  return tab;
}

/** Checks the signature with `jose`, and that the proof names this site. */
async function attested(attestation: string, { url, jwks }: Verifier, host: string) {
  const options = { algorithms: ['ES256'], typ: 'jurat+jwt', issuer: url };
  const keys = createRemoteJWKSet(new URL(jwks));
  const { payload } = await jwtVerify<Payload>(attestation, keys, options);
  if (payload.site !== host) throw new Error(`A proof of ${host} names ${payload.site}.`);
  return payload.exchanges;
}

export async function* tryValues(rig: Rig, host: string, login: App['login'], views: View[]) {
  const { browser, front, verifier, signs } = rig;
  const tab = await enter(rig, host, login);
  for (const view of views) {
    front.answers.length = 0;
    await show(tab, front.origin(host), view);
    for (const value of view.values) {
      const start = performance.now();
      const tried: Attempt = await attempt(browser, tab, value, signs);
      const { attestation, reviewed = [], refusal, shown } = tried;
      const exchanges = attestation ? await attested(attestation, verifier, host) : reviewed;
      const answers = [...front.answers];
      const judged = answers.filter(({ isProof }) => isProof || !signs);
      const verdict = refusal
        ? 'refused'
        : isRight(value, shown, exchanges, judged)
          ? 'right'
          : 'wrong';
      const seconds = (performance.now() - start) / 1000;
      yield { ...tried, name: value.name, verdict, exchanges, answers, seconds } satisfies Outcome;
    }
  }
  await tab.close();
}
