import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { createRequire } from "node:module";
import { build, type BuildOptions } from "esbuild";

const common: BuildOptions = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

await build({
  ...common,
  entryPoints: ["src/cli/bin.ts"],
  outfile: "dist/tfkubelint.cjs",
  format: "cjs",
  banner: { js: "#!/usr/bin/env node" },
  define: { "import.meta.url": "__filename" },
});
chmodSync("dist/tfkubelint.cjs", 0o755);

await build({ ...common, entryPoints: ["src/index.ts"], outfile: "dist/index.js", format: "esm" });

if (!process.argv.includes("--no-types")) {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });
}
