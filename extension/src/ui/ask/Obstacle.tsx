import type { ReactNode } from 'react';
import { browser } from 'wxt/browser';
import { Button, Notice } from '../common/Screen.tsx';

/** Why a request cannot be answered with the present settings. */
export function Obstacle({ children }: { children: ReactNode }) {
  return (
    <Notice tone="warning">
      <p>{children}</p>
      <Button onClick={() => browser.runtime.openOptionsPage()}>Open Settings</Button>
    </Notice>
  );
}
