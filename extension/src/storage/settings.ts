import * as v from 'valibot';
import { browser } from 'wxt/browser';
import { ProblemError } from '../shared/problem.ts';

const Settings = v.object({
  v: v.optional(v.literal(1), 1),
  verifier: v.optional(v.string(), 'http://127.0.0.1:7047'),
  /** For a verifier that serves no anonymous provers. No other verifier is sent it. */
  token: v.optional(v.string(), ''),
  mode: v.optional(v.picklist(['mpc', 'split', 'proxy']), 'mpc'),
  relay: v.optional(v.string(), ''),
  /** PEM text of roots to trust besides the usual ones. */
  extraRoots: v.optional(v.string(), ''),
});

export type Settings = v.InferOutput<typeof Settings>;

/** Reads stored settings, filling in the defaults. */
export function parseSettings(stored: unknown): Settings {
  const result = v.safeParse(Settings, stored ?? {});
  if (result.success) return result.output;
  throw new ProblemError(
    'settings_unreadable',
    'user',
    'These settings were saved by a newer Jurat. Update the extension.',
  );
}

export async function loadSettings(): Promise<Settings> {
  return parseSettings((await browser.storage.local.get('settings')).settings);
}

export const saveSettings = (settings: Settings) => browser.storage.local.set({ settings });

/** Keeps the access key and the roots from content scripts, which share a process with their page. */
export async function guardSettings(): Promise<void> {
  try {
    await browser.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });
  } catch {
    // Firefox and older versions of Chrome cannot.
  }
}
