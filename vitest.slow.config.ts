import { defineConfig } from "vitest/config";

// The tests that run whole campaigns and exports. Those in long/ take many minutes, the AWS provider or more servers.
export default defineConfig({
  test: { include: ["tests/slow/**/*.test.ts"], maxWorkers: 2, testTimeout: 1_800_000, hookTimeout: 1_800_000 },
});
