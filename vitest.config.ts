import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['{extension,scripts,e2e}/**/*.test.ts'] },
});
