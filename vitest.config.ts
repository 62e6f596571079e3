import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/slow/**", "tests/browser/**"],
    // Each worker may drive several engine processes.
    maxWorkers: 2,
    // The first test to need an engine installs it.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
