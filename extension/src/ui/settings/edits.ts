// What the user has typed in Settings and not yet saved. It is kept apart from the stored settings,
// so that a tab saves only its own changes, and never undoes those of another.
import { verifierAddress } from '../../shared/urls.ts';
import type { Settings } from '../../storage/settings.ts';

export interface Edits {
  changes: Partial<Settings>;
  /** The stored verifier at the time when an access key was typed. */
  keyTypedAt?: string;
}

export const NO_EDITS: Edits = { changes: {} };

function isSameVerifier(typed: string, stored: string): boolean {
  try {
    return verifierAddress(typed) === verifierAddress(stored);
  } catch {
    return false;
  }
}

export function edited(edits: Edits, patch: Partial<Settings>, stored: Settings): Edits {
  const changes = { ...edits.changes, ...patch };
  // A field that is back at its stored value follows the stored value again.
  for (const name of Object.keys(patch) as (keyof Settings)[]) {
    if (name !== 'token' && changes[name] === stored[name]) delete changes[name];
  }
  return { changes, keyTypedAt: 'token' in patch ? stored.verifier : edits.keyTypedAt };
}

/** The settings that Save would store. An access key never moves to another verifier by itself. */
export function withEdits(stored: Settings, { changes, keyTypedAt }: Edits): Settings {
  const { token: typed, ...others } = changes;
  const settings = { ...stored, ...others };
  const isTypedForIt = others.verifier !== undefined || keyTypedAt === stored.verifier;
  if (typed !== undefined && isTypedForIt) return { ...settings, token: typed };
  return isSameVerifier(settings.verifier, stored.verifier) ? settings : { ...settings, token: '' };
}
