// Packs the VS Code extension, with the language server inside, as tfkubelint.vsix. Run it through npm.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { build, type BuildOptions } from "esbuild";
import { checkAuditable, DATA_NOTICE, noticesFor } from "./bundled-packages.js";
import { loadOnFirstUse, UNBUNDLED } from "./first-use.js";

const SOURCE = path.resolve("editors/vscode");
const BUNDLE = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  metafile: true,
} satisfies BuildOptions;

function node(cwd: string, ...args: string[]): string {
  return execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function npm(cwd: string, ...args: string[]): string {
  return node(cwd, process.env.npm_execpath ?? "npm", ...args);
}

function readJson(file: string): Record<string, unknown> {
  return JSON.parse(readFileSync(file, "utf8")) as Record<string, unknown>;
}

npm(SOURCE, "ci", "--ignore-scripts");
node(".", "node_modules/typescript/bin/tsc", "-p", SOURCE);

const stage = mkdtempSync(path.join(tmpdir(), "tfkubelint-vscode-"));
try {
  const { version, dependencies } = readJson("package.json");
  // The server starts once, so all its packages and data go into one bundle. It uses none of those that cannot.
  const atStart = ["#data", ...Object.keys(dependencies as object)].filter((name) => !UNBUNDLED.includes(name));
  const bundles = await Promise.all([
    build({
      ...BUNDLE,
      entryPoints: [path.join(SOURCE, "extension.ts")],
      outfile: path.join(stage, "extension.cjs"),
      external: ["vscode"],
    }),
    build({
      ...BUNDLE,
      entryPoints: ["scripts/package/server.ts"],
      outfile: path.join(stage, "dist/server.cjs"),
      define: { "import.meta.url": "__filename" },
      plugins: [loadOnFirstUse({ folders: [], atStart, libraries: new Set() })],
    }),
  ]);
  const metafiles = bundles.map(({ metafile }) => metafile);
  checkAuditable(metafiles);
  writeFileSync(path.join(stage, "THIRD-PARTY-NOTICES.txt"), noticesFor(metafiles));

  // All rule pages go into one file, and a finding links to its rule's line there.
  const pages = readdirSync("docs/rules").filter((name) => name !== "README.md");
  writeFileSync(
    path.join(stage, "rules.md"),
    pages.map((name) => readFileSync(`docs/rules/${name}`, "utf8")).join("\n"),
  );
  const imports = { "#docs/rules/*": "./rules.md" };
  const manifest = { ...readJson(path.join(SOURCE, "package.json")), version, imports };
  writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest, undefined, 2));
  writeFileSync(path.join(stage, ".vscodeignore"), "");
  cpSync(DATA_NOTICE, path.join(stage, "DATA-NOTICE.txt"));
  cpSync(path.join(SOURCE, "README.md"), path.join(stage, "README.md"));
  cpSync("LICENSE", path.join(stage, "LICENSE"));

  const vsce = path.join(SOURCE, "node_modules/@vscode/vsce/vsce");
  node(
    stage,
    vsce,
    "package",
    "--no-dependencies",
    "--allow-missing-repository",
    "--out",
    path.resolve("tfkubelint.vsix"),
  );
  console.log("Wrote tfkubelint.vsix");
} finally {
  rmSync(stage, { recursive: true, force: true });
}
