import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
    globalSetup: "test/support/build.ts",
    coverage: { include: ["src/**/*.ts"], reporter: ["text-summary", "html", "json"], reportOnFailure: true },
  },
});
