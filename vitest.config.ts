import { defineConfig } from "vitest/config";

const shared = { globalSetup: "test/support/build.ts", testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    // Most tests wait on child processes, so even two cores can keep three files going.
    maxWorkers: 3,
    projects: [
      { test: { ...shared, name: "default", include: ["test/**/*.test.ts"], exclude: ["test/system/**"] } },
      { test: { ...shared, name: "system", include: ["test/system/**/*.test.ts"] } },
    ],
  },
});
