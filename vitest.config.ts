import { defineConfig } from "vitest/config";

/** These need more than Node and the checkout, so each has a command of its own. */
const APART = { browser: "test/{clients/web,watches/rendering}", aws: "test/hosts/aws", install: "test/install" };

export default defineConfig({
  test: {
    env: {
      COMPSET_LOOPBACK_ONLY: "true",
      COMPSET_MODEL_THREADS: "1",
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
    },
    globalSetup: "test/support/fetch-model.ts",
    // By default one core is left idle, which on a small machine doubles the time.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: Object.values(APART).map((folder) => `${folder}/**`),
        },
      },
      ...Object.entries(APART).map(([name, folder]) => ({
        extends: true as const,
        test: { name, testTimeout: 300_000, include: [`${folder}/**/*.test.ts`] },
      })),
    ],
  },
});
