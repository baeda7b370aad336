import { type FormEvent, useState } from 'react';
import { MODES } from '../../shared/labels.ts';
import type { Mode } from '../../shared/protocol.ts';
import { relayAddress, verifierAddress } from '../../shared/urls.ts';
import { loadSettings, type Settings, saveSettings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import { useAction, useLoad } from '../common/hooks.ts';
import { Busy, Button, Notice, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { AllowedSites } from './AllowedSites.tsx';
import { testConnection } from './connection.ts';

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

function SettingsForm({ loaded, welcome }: { loaded: Settings; welcome: boolean }) {
  const [saved, setSaved] = useState(loaded);
  const [settings, setSettings] = useState(loaded);
  const [news, setNews] = useState<'connected' | 'saved'>();
  const test = useAction();
  const save = useAction();
  function change(patch: Partial<Settings>) {
    const isKeyOfAnother = 'verifier' in patch && settings.token === saved.token;
    setSettings({ ...settings, ...patch, ...(isKeyOfAnother && { token: '' }) });
    setNews(undefined);
  }
  const text = (name: 'verifier' | 'token' | 'relay' | 'extraRoots') => ({
    value: settings[name],
    spellCheck: false,
    autoComplete: 'off',
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });

  const onTest = () =>
    test.run(async () => {
      setNews(undefined);
      await testConnection(await checked(settings));
      setNews('connected');
    });
  function onSave(event: FormEvent) {
    event.preventDefault();
    save.run(async () => {
      const clean = await checked(settings);
      await saveSettings(clean);
      setSaved(clean);
      setSettings(clean);
      setNews('saved');
    });
  }

  return (
    <Screen
      title={welcome ? 'Welcome to Jurat' : 'Settings'}
      lead={
        welcome &&
        'Prove what a website showed you, without giving away your login or anything else on the page.'
      }
      aside={<a href="/app.html#history">History</a>}
    >
      {welcome && <Welcome />}
      <form className="stack" onSubmit={onSave}>
        <section className="card">
          <h2>Verifier</h2>
          <small>
            A verifier checks your proofs and signs them. It never sees your login. Use one that
            your recipient trusts.
          </small>
          <div className="row">
            <input
              className="grow"
              aria-label="Verifier’s address"
              required
              {...text('verifier')}
            />
            <Button disabled={test.busy} onClick={onTest}>
              Test connection
            </Button>
          </div>
          {test.busy && <Busy>Connecting…</Busy>}
          <ProblemNotice problem={test.problem} />
          {news === 'connected' && <Notice tone="good">The verifier answers, and is ready.</Notice>}
        </section>
        <fieldset className="card">
          <legend>Protection against fakes</legend>
          <small>
            All three keep your data equally private. Recipients may insist on the strongest.
          </small>
          {(Object.keys(MODES) as Mode[]).map((mode) => (
            <label key={mode} className="check">
              <input
                type="radio"
                name="mode"
                checked={settings.mode === mode}
                onChange={() => change({ mode })}
              />
              <span>
                {MODES[mode].name} <span className="muted">({mode})</span>
                <small>{MODES[mode].meaning}</small>
              </span>
            </label>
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
              <small>
                Only if your verifier asks for one. It is cleared when you change verifier.
              </small>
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
        <ProblemNotice problem={save.problem} />
        {news === 'saved' && <Notice tone="good">Saved.</Notice>}
        <button type="submit" className="primary">
          Save
        </button>
      </form>
      {!welcome && <AllowedSites />}
    </Screen>
  );
}

export function SettingsPage() {
  const { value, problem } = useLoad(loadSettings, []);
  if (!value) return <Pending problem={problem} />;
  return <SettingsForm loaded={value} welcome={location.hash === '#welcome'} />;
}
