import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'specs',
  // A proof uses every core.
  workers: 1,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: { actionTimeout: 60_000 },
  reporter: 'list',
});
