import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

declare const window: { axe: typeof axe };

/**
 * Checks a screen with axe, in light and in dark. With `JURAT_SCREENSHOTS` set to a folder, it also
 * saves a picture of each.
 */
export async function inspect(page: Page, name: string): Promise<void> {
  const folder = process.env.JURAT_SCREENSHOTS;
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const file = colorScheme === 'dark' ? `${name}-dark.png` : `${name}.png`;
    if (folder) await page.screenshot({ path: join(folder, file), fullPage: true });
    const violations = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ preload: false });
      return violations.map(
        ({ id, nodes }) => `${id}: ${nodes.map((node) => node.html + node.failureSummary)}`,
      );
    });
    expect.soft(violations, `axe on ${name}, ${colorScheme}`).toEqual([]);
  }
}
