import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { archive, chartYaml, release } from "../helm/support.js";
import { committed, repositoryWith, run, writeFiles } from "../support/command.js";
import { Editor } from "../support/editor.js";
import { BAD, configMap } from "../support/snippets.js";

async function editorIn(folder: string) {
  const editor = await new Editor(folder).start();
  onTestFinished(() => editor.stop().then(() => undefined));
  return editor;
}

test("each root gets the config nearest to it, also one that is added later", async () => {
  const folder = repositoryWith({
    "a/.tfkubelint.yaml": "rules: {invalid-name: off}\n",
    "a/main.tf": `module "m" {\n  source = "../shared"\n}\n${configMap(BAD)}`,
    "shared/main.tf": configMap('"Other_Name"'),
    "b/main.tf": configMap(BAD),
  });
  const editor = await editorIn(folder);
  expect(["a", "shared", "b"].map((name) => editor.rules(`${name}/main.tf`))).toEqual([[], [], ["invalid-name"]]);
  writeFiles(folder, { "b/.tfkubelint.yaml": "rules: {invalid-name: note}\n" });
  await editor.changedOnDisk("b/.tfkubelint.yaml", "Created");
  expect(editor.diagnostics("b/main.tf")).toMatchObject([{ severity: 3 }]);
});

test("the config's baseline hides findings, until it changes", async () => {
  const folder = repositoryWith({ ".tfkubelint.yaml": "baseline: known.json\n", "main.tf": configMap(BAD) });
  run(folder, ["--write-baseline", "known.json"]);
  const editor = await editorIn(folder);
  expect([editor.rules("main.tf"), editor.messages]).toEqual([[], []]);
  writeFiles(folder, { "known.json": '{"version": 1, "entries": []}' });
  await editor.changedOnDisk("known.json", "Changed");
  expect(editor.rules("main.tf")).toEqual(["invalid-name"]);
});

test("a unit's input is linted as it is typed, and can be suppressed there", async () => {
  const unit = (name: string) => `terraform {\n  source = "../app"\n}\ninputs = {\n  name = ${name}\n}\n`;
  const file = "live/terragrunt.hcl";
  const editor = await editorIn(
    repositoryWith({ "app/main.tf": `variable "name" {}\n${configMap("var.name")}`, [file]: unit('"a"') }),
  );
  await editor.open(file, unit(BAD));
  expect(editor.rules(file)).toEqual(["invalid-name"]);
  const [action] = await editor.actions(file, editor.diagnostics(file)[0].range);
  expect(action.edit.changes[editor.uri(file)]).toMatchObject([{ newText: "  # tfkubelint-ignore: invalid-name\n" }]);
  await editor.change(file, unit('"fine"'));
  expect(editor.rules(file)).toEqual([]);
});

test("an edit to a module with many callers is answered before they are all linted, and the next edit too", async () => {
  const call = (name: string) => `module "m" {\n  source = "../shared"\n  name = "${name}"\n}\n`;
  const callers = Array.from({ length: 600 }, (_, n) => [`r${n}/main.tf`, call(`r${n}`)]);
  const file = "shared/main.tf";
  const suppressed = `# tfkubelint-ignore: invalid-name\n${configMap("var.name").replace(/_v1" "\w+"/, '_v1" "other"')}`;
  const text = (name: string) => `variable "name" {}\n${configMap(name)}\n${suppressed}`;
  const editor = await editorIn(
    repositoryWith({ ...Object.fromEntries(callers), "z/main.tf": call("Z_"), [file]: text('"fine"') }),
  );
  await editor.open(file, text('"fine"'));
  // Only the last caller needs the comment, and only it makes this name wrong.
  const answers = [await editor.type(file, text(BAD)), await editor.type(file, text('"x-${var.name}"'))];
  expect(answers.map((diagnostics) => diagnostics.map(({ code }) => code))).toEqual([["invalid-name"], []]);
  await editor.settled();
  expect([...editor.published.values()].flat().map(({ code }) => code)).toEqual(["invalid-name"]);
});

describe("a module that several roots share", () => {
  const call = 'module "m" {\n  source = "../modules/app"\n}\n';
  const FILES = { "a/main.tf": call, "b/main.tf": call, "modules/app/main.tf": configMap(BAD) };

  test("is linted with the config of its callers, and not its own folder's", async () => {
    const editor = await editorIn(
      repositoryWith({ ...FILES, "modules/.tfkubelint.yaml": "rules: {invalid-name: off}\n" }),
    );
    expect(editor.rules("modules/app/main.tf")).toEqual(["invalid-name"]);
  });

  test("has each finding once, at the gravest level that a caller's config gives it", async () => {
    const unit = 'terraform {\n  source = "../modules/app"\n}\n';
    const editor = await editorIn(
      repositoryWith({
        "a/terragrunt.hcl": unit,
        "a/.tfkubelint.yaml": "rules: {invalid-name: note}\n",
        "b/terragrunt.hcl": unit,
        "modules/app/main.tf": configMap(BAD),
      }),
    );
    expect(editor.diagnostics("modules/app/main.tf")).toMatchObject([
      { severity: 1, message: expect.stringContaining("units") },
    ]);
  });

  test("is still linted when one caller's config has a mistake", async () => {
    const editor = await editorIn(repositoryWith({ ...FILES, "a/.tfkubelint.yaml": "rulez: {}\n" }));
    expect([editor.rules("a/.tfkubelint.yaml"), editor.rules("modules/app/main.tf")]).toEqual([
      ["error"],
      ["invalid-name"],
    ]);
  });
});

test("a missing baseline is shown on the config's line, beside the findings", async () => {
  const folder = repositoryWith({ ".tfkubelint.yaml": "# ours\nbaseline: known.json\n", "main.tf": configMap(BAD) });
  const editor = await editorIn(folder);
  expect(editor.diagnostics(".tfkubelint.yaml")).toMatchObject([{ range: { start: { line: 1 } } }]);
  expect([editor.rules("main.tf"), editor.messages]).toEqual([["invalid-name"], []]);
  run(folder, ["--write-baseline", "known.json"]);
  await editor.changedOnDisk("known.json", "Created");
  expect([editor.rules(".tfkubelint.yaml"), editor.rules("main.tf")]).toEqual([[], []]);
});

test("a chart that arrives in the cache is noticed, and one that leaves it", async () => {
  const cache = path.join(repositoryWith({}), "charts");
  vi.stubEnv("TFKUBELINT_CHART_CACHE", cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  const text = release(
    'values = ["replica: 2"]',
    'chart = "web"\nrepository = "https://charts.test"\nversion = "1.0.0"',
  );
  const editor = await editorIn(repositoryWith({ "main.tf": text }));
  expect(editor.diagnostics("main.tf")).toMatchObject([
    { code: "not-checked", message: expect.stringContaining("--fetch") },
  ]);
  fs.mkdirSync(path.join(cache, "charts.test"), { recursive: true });
  const files = { "web/Chart.yaml": chartYaml(), "web/templates/a.yaml": "# {{ .Values.replicas }}" };
  fs.writeFileSync(path.join(cache, "charts.test/web-1.0.0.tgz"), archive(files));
  await vi.waitFor(() => expect(editor.rules("main.tf")).toEqual(["helm-unread-value"]), 30_000);
  fs.rmSync(cache, { recursive: true });
  await vi.waitFor(() => expect(editor.rules("main.tf")).toEqual(["not-checked"]), 30_000);
});

test("the tab of a file that was moved before the server started hides nothing", async () => {
  const text = `variable "n" {\n  default = ${BAD}\n}\n${configMap("var.n")}`;
  const editor = await editorIn(repositoryWith({ "core.tf": text }));
  await editor.open("main.tf", text);
  expect([editor.rules("core.tf"), editor.rules("main.tf")]).toEqual([["invalid-name"], []]);
});

test("the tab of a file that was deleted before the server started is not linted", async () => {
  const folder = committed({ "a.tf": "", "main.tf": configMap(BAD) });
  fs.rmSync(path.join(folder, "main.tf"));
  const editor = await editorIn(folder);
  await editor.open("main.tf", configMap(BAD));
  expect(editor.rules("main.tf")).toEqual([]);
});
