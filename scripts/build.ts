import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build, type BuildOptions } from "esbuild";
import { noticesFor } from "./package/notices.js";

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
  metafile: true,
} satisfies BuildOptions;
const commonJs = { ...common, format: "cjs", define: { "import.meta.url": "__filename" } } satisfies BuildOptions;

const bundles = await Promise.all([
  build({
    ...commonJs,
    entryPoints: ["src/cli/bin.ts"],
    outfile: "dist/tfkubelint.cjs",
    banner: { js: "#!/usr/bin/env node" },
  }),
  build({ ...commonJs, entryPoints: ["src/lsp/server.ts"], outfile: "dist/lsp.cjs" }),
  build({ ...common, entryPoints: ["src/index.ts"], outfile: "dist/index.js", format: "esm" }),
]);
chmodSync("dist/tfkubelint.cjs", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(bundles.map(({ metafile }) => metafile)));

if (!process.argv.includes("--no-types")) {
  rmSync("dist/types", { recursive: true, force: true });
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });
}
