import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { LIBRARIES } from "../src/cli/launcher.js";
import { noticesFor } from "./package/notices.js";

/**
 * What many runs load on need comes from a bundle, which costs no search through dozens of files and has compiled code.
 * Data is found without the resolver for `#` paths, which is slow to start.
 */
const bundleOnNeed: Plugin = {
  name: "bundle-on-need",
  setup(plugin) {
    plugin.onLoad({ filter: /[/\\]src[/\\].*\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8")
        .replace(new RegExp(`\\bload(?=\\("(${[...LIBRARIES, "picocolors"].join("|")})"\\))`, "g"), "require")
        .replaceAll('load("#data/', 'load("../data/'),
    }));
  },
};

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
  metafile: true,
} satisfies BuildOptions;
const commonJs = {
  ...common,
  format: "cjs",
  define: { "import.meta.url": "__filename", "import.meta.dirname": "__dirname" },
} satisfies BuildOptions;
/** For the launcher to run. */
const launched = {
  ...commonJs,
  minify: true,
  lineLimit: 200,
  legalComments: "none",
  banner: { js: "(function (require, __filename, module) {" },
  footer: { js: "})" },
} satisfies BuildOptions;

for (const name of ["cli", ...LIBRARIES]) rmSync(`dist/${name}.cache`, { force: true });
const bundles = await Promise.all([
  build({
    ...commonJs,
    entryPoints: ["src/cli/start.ts"],
    outfile: "dist/tfkubelint.cjs",
    banner: { js: "#!/usr/bin/env node" },
  }),
  build({ ...commonJs, entryPoints: ["scripts/package/warm-up.ts"], outfile: "dist/warm-up.cjs" }),
  build({
    ...launched,
    entryPoints: ["src/cli/bin.ts"],
    outfile: "dist/cli.cjs",
    plugins: [bundleOnNeed],
    external: [...LIBRARIES],
  }),
  ...LIBRARIES.map((name) =>
    build({
      ...launched,
      stdin: { contents: `module.exports = require("${name}")`, resolveDir: "." },
      outfile: `dist/${name}.cjs`,
    }),
  ),
  build({ ...commonJs, entryPoints: ["src/lsp/server.ts"], outfile: "dist/lsp.cjs" }),
  build({ ...common, entryPoints: ["src/index.ts"], outfile: "dist/index.js", format: "esm" }),
]);
chmodSync("dist/tfkubelint.cjs", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(bundles.map(({ metafile }) => metafile)));

// On one thread: starting others sets a flag of V8, and code that is saved under other flags is refused.
execFileSync(
  process.execPath,
  [
    "dist/warm-up.cjs",
    "examples",
    "test/cases",
    "--fail-on",
    "never",
    "--jobs",
    "1",
    "--config",
    "scripts/package/warm-up.yaml",
  ],
  { stdio: ["ignore", "ignore", "inherit"] },
);
rmSync("dist/warm-up.cjs");

if (!process.argv.includes("--no-types")) {
  rmSync("dist/types", { recursive: true, force: true });
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });
}
