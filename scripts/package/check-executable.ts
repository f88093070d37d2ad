// Uses the executable as a machine without Node would: alone in a folder, with nothing on the PATH.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node.js";
import { EXECUTABLE } from "./executable-name.js";

const PATIENCE_MS = 60_000;
const scratch = mkdtempSync(path.join(tmpdir(), "tfkubelint-alone-"));
const program = path.join(scratch, "bin", path.basename(EXECUTABLE));
const cwd = path.join(scratch, "work");
const env = { PATH: "", XDG_CACHE_HOME: path.join(scratch, "cache") };

function run(
  command: readonly string[],
  args: readonly string[],
): { status: number | null; stdout: string; stderr: string } {
  const [file = "", ...first] = command;
  const { status, stdout, stderr } = spawnSync(file, [...first, ...args], {
    cwd,
    env,
    encoding: "utf8",
    timeout: PATIENCE_MS,
  });
  return { status, stdout, stderr };
}

/** The executable must say just what the package says. */
function compare(expected: RegExp, ...args: string[]): void {
  const own = run([program], args);
  assert.match(own.stdout + own.stderr, expected);
  assert.deepEqual(own, run([process.execPath, path.resolve("dist/tfkubelint.cjs")], args));
}

async function firstDiagnostics(folder: string): Promise<PublishDiagnosticsParams> {
  const server = spawn(program, ["lsp"], { cwd, env, stdio: ["pipe", "pipe", "inherit"], timeout: PATIENCE_MS });
  const closed = new Promise<undefined>((resolve) => server.on("close", () => resolve(undefined)));
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const published = new Promise<PublishDiagnosticsParams>((resolve) =>
    connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      if (params.diagnostics.length > 0) resolve(params);
    }),
  );
  connection.listen();
  const uri = pathToFileURL(folder).href;
  const ask = async (): Promise<PublishDiagnosticsParams> => {
    await connection.sendRequest("initialize", { processId: null, rootUri: uri, capabilities: {} });
    await connection.sendNotification("initialized", {});
    const textDocument = {
      uri: `${uri}/new.tf`,
      languageId: "terraform",
      version: 1,
      text: 'resource "kubernetes_namespace_v1" "it" {\n  metadata {\n    name = "Not_Valid"\n  }\n}\n',
    };
    await connection.sendNotification("textDocument/didOpen", { textDocument });
    return published;
  };
  const result = await Promise.race([ask(), closed]);
  connection.dispose();
  server.kill();
  await closed;
  return result ?? assert.fail("the language server ended without an answer");
}

try {
  cpSync(EXECUTABLE, program);
  cpSync("examples", cwd, { recursive: true });
  for (const folder of ["broken", "edited"]) mkdirSync(path.join(cwd, folder));
  writeFileSync(path.join(cwd, "broken/main.tf"), "locals {\n");

  compare(/ingress-cross-namespace/, "shop");
  compare(/"helpUri"|"help"/, "shop", "--format", "sarif");
  compare(/# ingress-path|^ingress-path/m, "explain", "ingress-path");
  compare(/kind: "?Deployment/, "render", "platform");
  compare(/\(Terraform: Unclosed configuration block\)/, "broken");
  // With few roots the main thread would be done before another had started, and a thread that fails would not show.
  for (let copy = 0; copy < 60; copy += 1)
    cpSync("examples/shop", path.join(cwd, "many", `shop-${copy}`), { recursive: true });
  compare(/ingress-cross-namespace/, "many", "--jobs", "3", "--no-cache", "--format", "compact");
  const { diagnostics } = await firstDiagnostics(path.join(cwd, "edited"));
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    ["invalid-name"],
  );
  console.log("check-install: the executable works");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
