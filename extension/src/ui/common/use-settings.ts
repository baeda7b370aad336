import { useMemo } from 'react';
import { loadSettings, type Settings } from '../../storage/settings.ts';
import { useStored } from './hooks.ts';

/** The stored settings, which follow what another tab saves. The object is new only if they differ. */
export function useSettings() {
  const { value: text, problem } = useStored('local', () => loadSettings().then(JSON.stringify));
  const value = useMemo(() => (text ? (JSON.parse(text) as Settings) : undefined), [text]);
  return { value, problem };
}
