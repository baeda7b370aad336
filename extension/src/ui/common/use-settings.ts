import { useEffect, useMemo } from 'react';
import { browser } from 'wxt/browser';
import { loadSettings, type Settings } from '../../storage/settings.ts';
import { useLoad } from './hooks.ts';

/** The stored settings, which follow what another tab saves. The object is new only if they differ. */
export function useSettings() {
  const { value: text, problem, reload } = useLoad(() => loadSettings().then(JSON.stringify), []);
  useEffect(() => {
    browser.storage.local.onChanged.addListener(reload);
    return () => browser.storage.local.onChanged.removeListener(reload);
  }, [reload]);
  const value = useMemo(() => (text ? (JSON.parse(text) as Settings) : undefined), [text]);
  return { value, problem };
}
