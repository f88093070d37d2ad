import { isAscii } from "node:buffer";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { build, type BuildOptions } from "esbuild";
import { isData, libraryFile } from "../src/cli/launcher.js";
import { checkAuditable, noticesFor } from "./package/bundled-packages.js";
import { compiledValidator } from "./package/compiled-validator.js";
import { loadOnFirstUse, WRAPPED } from "./package/first-use.js";
import { pack } from "./package/pack-data.js";
import { buildInParts } from "./package/parts.js";
import { sourceDigest } from "./package/source-digest.js";

const libraries = new Set<string>();
const onFirstUse = {
  folders: [
    "src/changes",
    "src/engine/changes",
    "src/gitops",
    "src/helm",
    "src/kubernetes/sources/kustomize",
    "src/kustomize",
    "src/kubernetes/cel",
    "src/lsp",
    "src/migrate",
    "src/report/diff.ts",
    "src/terragrunt",
    "src/engine/plan",
    "src/terraform/plan",
    "src/terraform/reads",
    "src/terraform/remote",
    "src/engine/fetch",
    "src/engine/fix",
    "src/engine/since",
    "src/engine/workspace",
    "src/engine/config/validator.ts",
  ],
  atStart: ["node:fs", "node:path", "node:vm", "ajv/dist/runtime", "fastest-levenshtein", "semver", "yargs-parser"],
  libraries,
};
const firstUse = loadOnFirstUse(onFirstUse);

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  logLevel: "warning",
  metafile: true,
  define: { BUILD_DIGEST: JSON.stringify(sourceDigest()) },
} satisfies BuildOptions;
const commonJs = {
  ...common,
  format: "cjs",
  define: { ...common.define, "import.meta.url": "__filename", "import.meta.dirname": "__dirname" },
} satisfies BuildOptions;
const minified = {
  ...commonJs,
  minify: true,
  lineLimit: 200,
  legalComments: "none",
  ...WRAPPED,
} satisfies BuildOptions;

// V8 checks only the length of a script against its saved code, so none of that may outlive a build.
for (const stale of ["dist/cli.cjs.cache", "dist/libraries"]) rmSync(stale, { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...commonJs,
    entryPoints: ["src/cli/start.ts"],
    outfile: "dist/tfkubelint.cjs",
    banner: { js: "#!/usr/bin/env node" },
    plugins: [firstUse],
  }),
  build({ ...commonJs, entryPoints: ["scripts/package/warm-up.ts"], outfile: "dist/warm-up.cjs" }),
  buildInParts({
    entry: "src/cli/bin.ts",
    program: "src/cli/main.ts",
    firstUse: onFirstUse,
    options: { ...minified, outfile: "dist/cli.cjs", plugins: [compiledValidator] },
  }),
  build({
    ...common,
    entryPoints: ["src/index.ts"],
    outfile: "dist/index.js",
    format: "esm",
    plugins: [firstUse, compiledValidator],
    banner: {
      js: 'import * as nodeModule from "node:module";\nconst require = nodeModule.createRequire(import.meta.url);',
    },
  }),
]);
const libraryBundles = await Promise.all(
  [...libraries]
    .filter((name) => !isData(name))
    .map((name) =>
      build({
        ...minified,
        stdin: { contents: `export * as library from "${name}";`, resolveDir: "." },
        outfile: `dist/${libraryFile(name)}`,
      }),
    ),
);
for (const name of [...libraries].filter(isData))
  writeFileSync(`dist/${libraryFile(name)}`, pack(readFileSync(new URL(import.meta.resolve(name)), "utf8")));
// esbuild escapes strings but not patterns, and Node decodes pure ASCII twice as fast.
if (!isAscii(readFileSync("dist/cli.cjs"))) throw new Error("Write a pattern's characters outside ASCII as \\uXXXX.");
chmodSync("dist/tfkubelint.cjs", 0o755);
const metafiles = [...bundles.flat(), ...libraryBundles].map(({ metafile }) => metafile);
checkAuditable(metafiles);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(metafiles));

const scratch = mkdtempSync(path.join(tmpdir(), "tfkubelint-warm-up-"));
execFileSync(
  process.execPath,
  [
    "dist/warm-up.cjs",
    "examples",
    "test/cases",
    "--fail-on",
    "never",
    "--cache-dir",
    scratch,
    "--config",
    "scripts/package/warm-up.yaml",
  ],
  { stdio: ["ignore", "ignore", "inherit"] },
);
for (const leftover of ["dist/warm-up.cjs", scratch]) rmSync(leftover, { recursive: true });

if (!process.argv.includes("--no-types")) {
  rmSync("dist/types", { recursive: true, force: true });
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });
}
