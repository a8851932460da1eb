import { defineConfig } from "vitest/config";

const shared = { globalSetup: "test/support/build.ts", testTimeout: 60_000, hookTimeout: 60_000 };

/** The tests that use a store in their own process. They run on both databases. */
const STORE_CONTRACT = ["store/*", "queue/*", "alerts/*", "operations/*", "dashboard/*", "triggers/*/*"];

export default defineConfig({
  test: {
    // Most tests wait on child processes, so even two cores can keep three files going.
    maxWorkers: 3,
    projects: [
      { test: { ...shared, name: "default", include: ["test/**/*.test.ts"], exclude: ["test/system/**"] } },
      { test: { ...shared, name: "system", include: ["test/system/**/*.test.ts"] } },
      {
        test: {
          ...shared,
          name: "postgres",
          globalSetup: [shared.globalSetup, "test/support/postgres.ts"],
          include: STORE_CONTRACT.map((tests) => `test/${tests}.test.ts`),
          exclude: ["**/daemon.test.ts"],
          testTimeout: 180_000,
        },
      },
    ],
  },
});
