// Packs the build and the Node that runs this into one executable, in `release`. Run it after the build.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { COMPILED, libraryFile, MAIN_BUNDLE } from "../../src/cli/launcher.js";
import { EMBEDDED_ENTRY } from "../../src/support/package-files.js";
import { WRAPPED } from "./first-use.js";
import { DATA_NOTICE, noticesFor } from "./bundled-packages.js";
import { EXECUTABLE, EXECUTABLE_NAME } from "./executable-name.js";

/** Node looks for this text in itself to learn that it holds a program. */
const FUSE = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";
const PARSER = "@cdktf/hcl2json";
const BUNDLE = { bundle: true, platform: "node", target: "node20", logLevel: "warning" } satisfies BuildOptions;
const { resolve } = createRequire(import.meta.url);

/** HashiCorp's parser reads one file, its WebAssembly, with this package. */
const parserFromExecutable: Plugin = {
  name: "parser-from-executable",
  setup(plugin) {
    plugin.onResolve({ filter: /^fs-extra$/ }, ({ path: name }) => ({ path: name, namespace: "embedded" }));
    plugin.onLoad({ filter: /./, namespace: "embedded" }, () => ({
      contents: 'export const readFile = () => EMBEDDED.read("parser.wasm.gz");',
    }));
  },
};

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name).replaceAll(path.sep, "/"));
}

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: "pipe" });
}

/** Node's own licence is beside its `bin`, or in the folder of the program on Windows. Debian keeps it elsewhere. */
function licenceOfNode(): string {
  const folder = path.dirname(process.execPath);
  const places = ["LICENSE", "../LICENSE", "../share/doc/nodejs/LICENSE", "../share/doc/nodejs/copyright"];
  const file = places.map((place) => path.join(folder, place)).find((place) => existsSync(place));
  return `Node.js ${process.version}\n\n${file ? readFileSync(file, "utf8") : "https://github.com/nodejs/node/blob/main/LICENSE"}\n`;
}

const stage = mkdtempSync(path.join(tmpdir(), "tfkubelint-executable-"));
try {
  const staged = (file: string): string => path.join(stage, file);
  const [entry, parser, config, blob] = [staged("start.cjs"), staged("parser.cjs"), staged("sea.json"), staged("blob")];
  const shipped = [
    "package.json",
    `dist/${MAIN_BUNDLE}`,
    `dist/${MAIN_BUNDLE}${COMPILED}`,
    ...["dist/libraries", "docs/rules"].flatMap(filesIn),
  ];
  const assets = {
    ...Object.fromEntries(shipped.map((file) => [file, file])),
    [EMBEDDED_ENTRY]: entry,
    [`dist/${libraryFile(PARSER)}`]: parser,
    "parser.wasm.gz": resolve(`${PARSER}/main.wasm.gz`),
  };
  const { metafile } = await build({
    ...BUNDLE,
    stdin: { contents: `export { parse } from "${PARSER}";`, resolveDir: "." },
    ...WRAPPED,
    outfile: parser,
    define: { __dirname: '""' },
    // It asks for this only on a Node that has no `performance`.
    external: ["performance"],
    plugins: [parserFromExecutable],
    metafile: true,
  });
  await build({
    ...BUNDLE,
    entryPoints: ["scripts/package/executable-start.ts"],
    outfile: entry,
    define: { EMBEDDED_FILES: JSON.stringify(Object.keys(assets)) },
  });
  writeFileSync(config, JSON.stringify({ main: entry, output: blob, assets, disableExperimentalSEAWarning: true }));
  run(process.execPath, "--experimental-sea-config", config);

  const isMac = process.platform === "darwin";
  mkdirSync("release", { recursive: true });
  rmSync(EXECUTABLE, { force: true });
  copyFileSync(process.execPath, EXECUTABLE);
  chmodSync(EXECUTABLE, 0o755);
  if (isMac) run("codesign", "--remove-signature", EXECUTABLE);
  const segment = isMac ? ["--macho-segment-name", "NODE_SEA"] : [];
  run(
    process.execPath,
    resolve("postject/dist/cli.js"),
    EXECUTABLE,
    "NODE_SEA_BLOB",
    blob,
    "--sentinel-fuse",
    FUSE,
    ...segment,
  );
  if (isMac) run("codesign", "--sign", "-", EXECUTABLE);

  const notices = [
    readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8"),
    readFileSync(DATA_NOTICE, "utf8"),
    noticesFor([metafile]),
    licenceOfNode(),
  ];
  writeFileSync(`${EXECUTABLE_NAME}.NOTICES.txt`, notices.join("\n"));
  console.log(`Wrote ${EXECUTABLE}`);
} finally {
  rmSync(stage, { recursive: true, force: true });
}
