import { defineConfig } from "vitest/config";

// The tests that need Chromium. They fail where there is none.
export default defineConfig({
  test: { include: ["tests/browser/**/*.test.ts"], maxWorkers: 1, testTimeout: 240_000, hookTimeout: 240_000 },
});
