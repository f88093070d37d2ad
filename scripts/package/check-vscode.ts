// Unpacks tfkubelint.vsix outside the checkout, and starts its server as the extension does.
import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import AdmZip from "adm-zip";
import { Editor } from "../../test/support/editor.js";

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "tfkubelint-vsix-")));
try {
  new AdmZip("tfkubelint.vsix").extractAllTo(scratch);
  const server = path.join(scratch, "extension/server/dist/tfkubelint.cjs");
  assert.ok(existsSync(path.join(scratch, "extension/extension.cjs")));
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: object };
  for (const name of Object.keys(dependencies))
    assert.ok(createRequire(server).resolve(name).startsWith(scratch), name);

  const project = path.join(scratch, "shop");
  cpSync("examples/shop", project, { recursive: true });
  // A config file makes it load its YAML parser, its validator and its globs.
  writeFileSync(path.join(project, ".tfkubelint.yaml"), "exclude: [nothing]\n");
  const editor = await new Editor(project, [server, "lsp", "--stdio", `--clientProcessId=${process.pid}`]).start();
  const diagnostics = readdirSync(project).flatMap((name) => editor.diagnostics(name));
  assert.equal(await editor.stop(), 0);
  assert.deepEqual(editor.messages, []);
  assert.ok(diagnostics.length > 0);
  for (const { codeDescription, message } of diagnostics)
    assert.ok(codeDescription && fileURLToPath(codeDescription.href).startsWith(scratch), message);
  console.log(`The packed server reports ${diagnostics.length} findings in the example.`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
