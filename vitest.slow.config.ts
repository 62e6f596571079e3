import { defineConfig } from "vitest/config";

// The tests that take minutes, or download the AWS provider.
export default defineConfig({
  test: { include: ["tests/slow/**/*.test.ts"], maxWorkers: 1, testTimeout: 1_800_000, hookTimeout: 1_800_000 },
});
