import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['{core-rs/bindings/node,extension,scripts,e2e}/**/*.test.ts'] },
});
