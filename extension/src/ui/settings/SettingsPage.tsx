import { type FormEvent, useEffect, useId, useState } from 'react';
import { MODES } from '../../shared/labels.ts';
import type { Mode } from '../../shared/protocol.ts';
import { relayAddress, verifierAddress } from '../../shared/urls.ts';
import { loadSettings, type Settings, saveSettings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import { useAction } from '../common/hooks.ts';
import { Busy, Button, Check, Notice, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { useSettings } from '../common/use-settings.ts';
import { AllowedSites } from './AllowedSites.tsx';
import { testConnection } from './connection.ts';
import { edited, NO_EDITS, withEdits } from './edits.ts';

async function checked(settings: Settings): Promise<Settings> {
  const extraRoots = settings.extraRoots.trim();
  if (extraRoots) await (await tools()).checkRoots(extraRoots);
  return {
    ...settings,
    extraRoots,
    verifier: verifierAddress(settings.verifier),
    relay: settings.relay.trim() && relayAddress(settings.relay),
    token: settings.token.trim(),
  };
}

function Welcome() {
  return (
    <ol className="card instructions">
      <li>Set your verifier below, and pin Jurat to the toolbar.</li>
      <li>Open the page that shows the value, click Jurat, and choose “Prove this page”.</li>
      <li>Click the value, check what you share, and download the proof.</li>
    </ol>
  );
}

/** Has the browser ask before a tab with unsaved changes is closed. */
function useLeaveWarning(isNeeded: boolean) {
  useEffect(() => {
    if (!isNeeded) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [isNeeded]);
}

function SettingsForm({ stored, welcome }: { stored: Settings; welcome: boolean }) {
  const [edits, setEdits] = useState(NO_EDITS);
  const [news, setNews] = useState<string>();
  const action = useAction();
  const form = useId();
  const settings = withEdits(stored, edits);
  const isChanged = JSON.stringify(settings) !== JSON.stringify(stored);
  useLeaveWarning(isChanged);

  function change(patch: Partial<Settings>) {
    setEdits(edited(edits, patch, stored));
    setNews(undefined);
  }
  const text = (name: 'verifier' | 'token' | 'relay' | 'extraRoots') => ({
    value: settings[name],
    spellCheck: false,
    autoComplete: 'off',
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });

  const save = (done: string, test?: (settings: Settings) => Promise<void>) =>
    action.run(async () => {
      setNews(undefined);
      const current = async () => checked(withEdits(await loadSettings(), edits));
      await test?.(await current());
      await saveSettings(await current());
      // What was typed during a slow test is still to be saved.
      setEdits((latest) => (latest === edits ? NO_EDITS : latest));
      setNews(done);
    });
  const onTest = () => save('The verifier answers, and is ready. Saved.', testConnection);
  function onSave(event: FormEvent) {
    event.preventDefault();
    save('Saved.');
  }

  return (
    <Screen
      title={welcome ? 'Welcome to Jurat' : 'Settings'}
      lead={
        welcome &&
        'Prove what a website showed you, without giving away your login or anything else on the page.'
      }
      aside={<a href="/app.html#history">History</a>}
      actions={
        <>
          <div className="stack outcome">
            {action.busy && <Busy>Checking…</Busy>}
            <ProblemNotice problem={action.problem} />
            {news && !isChanged && <Notice tone="good">{news}</Notice>}
          </div>
          {isChanged && <span className="grow muted">Your changes are not saved yet.</span>}
          <Button disabled={action.busy} onClick={onTest}>
            Test connection
          </Button>
          <button type="submit" form={form} className="primary" disabled={action.busy}>
            Save
          </button>
        </>
      }
    >
      {welcome && <Welcome />}
      <form id={form} className="stack" onSubmit={onSave}>
        <section className="card">
          <h2>Verifier</h2>
          <small>
            A verifier checks your proofs and signs them. It never sees your login. Use one that
            your recipient trusts.
          </small>
          <input aria-label="Verifier’s address" required {...text('verifier')} />
          {stored.token && !settings.token && edits.changes.token === undefined && (
            <small>
              Your access key is for {stored.verifier}. Saving another address removes it.
            </small>
          )}
        </section>
        <fieldset className="card">
          <legend>Protection against fakes</legend>
          <small>
            All three keep your data equally private. Recipients may insist on the strongest.
          </small>
          {(Object.keys(MODES) as Mode[]).map((mode) => (
            <Check
              key={mode}
              group="mode"
              checked={settings.mode === mode}
              onChange={() => change({ mode })}
            >
              {MODES[mode].name} <span className="muted">({mode})</span>
              <small>{MODES[mode].meaning}</small>
            </Check>
          ))}
        </fieldset>
        <details>
          <summary>Advanced</summary>
          <div className="card">
            <label className="field">
              Local relay
              <input placeholder="ws://127.0.0.1:7048" {...text('relay')} />
              <small>
                With “jurat relay” running, sites see your own internet address, not the verifier’s.
                It is used with the strongest protection only, and lets you hide which site a proof
                is from.
              </small>
            </label>
            <label className="field">
              Access key
              <input type="password" {...text('token')} />
              <small>Only if your verifier asks for one. No other verifier is sent it.</small>
            </label>
            <label className="field">
              Extra root certificates
              <textarea
                rows={3}
                placeholder="-----BEGIN CERTIFICATE-----"
                {...text('extraRoots')}
              />
              <small>
                For test and company sites. Whoever holds such a root can pose as any site to Jurat.
              </small>
            </label>
          </div>
        </details>
      </form>
      {!welcome && <AllowedSites />}
    </Screen>
  );
}

export function SettingsPage() {
  const { value, problem } = useSettings();
  if (!value) return <Pending problem={problem} />;
  return <SettingsForm stored={value} welcome={location.hash === '#welcome'} />;
}
