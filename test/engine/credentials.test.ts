import path from "node:path";
import { expect, test } from "vitest";
import { inspect } from "../../src/engine/workspace/inspect.js";
import { Workspace } from "../../src/engine/workspace/workspace.js";
import { render } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";
import { configMap, release, withChart } from "../helm/support.js";
import { type Files, lintFiles, PROJECT, project } from "../support/lint.js";

const SECRET = "ZqXw9abc";
const remote = (values: string) =>
  release(`values = [${values}]`, 'chart = "web"\n  repository = "https://charts.test"');
const rendered = async (files: Files) => JSON.stringify(await render(project(files)));

async function hovers(files: Record<string, string>) {
  const workspace = new Workspace(project(files), RULES);
  await workspace.lint();
  const offsets = Array.from({ length: files["main.tf"]?.length ?? 0 }, (_, offset) => offset);
  return JSON.stringify(offsets.map((offset) => inspect(workspace, path.join(PROJECT, "main.tf"), offset, PROJECT)));
}

test.each([
  `locals {\n  api_token = trimspace(file("t.txt"))\n}\n${remote("yamlencode({ bot = local.api_token })")}`,
  `locals {\n  raw = file("t.txt")\n}\nresource "aws_db_instance" "a" {\n  password = chomp(local.raw)\n}\n${remote('""')}`,
  `provider "vault" {\n  token = file("t.txt")\n}\n${remote('yamlencode({ bot = file("t.txt") })')}`,
  remote('yamlencode({ blob = filebase64("v.yaml") })'),
])("a credential from a file is not rendered or hovered: %s", async (text) => {
  const files = { "main.tf": text, "t.txt": `${SECRET}\n`, "v.yaml": `password: ${SECRET}\n` };
  const shown = (await rendered(files)) + (await hovers(files));
  expect(shown).toContain("(sensitive)");
  expect(shown).not.toContain(SECRET);
  expect(shown).not.toContain(Buffer.from(files["v.yaml"]).toString("base64"));
});

test("the rest of a file that gives one credential is shown", async () => {
  const locals = 'locals {\n  all = yamldecode(file("v.yaml"))\n  api_token = local.all.bot\n}\n';
  const text = await rendered({
    "main.tf": locals + remote("yamlencode(local.all)"),
    "v.yaml": `bot: ${SECRET}\nhost: shop.example\n`,
  });
  expect([text.includes(SECRET), text.includes("shop.example")]).toEqual([false, true]);
});

test("what a chart computes from a credential in its values is masked", async () => {
  const template = configMap('a: {{ fail (printf "bad %s" (upper .Values.password)) }}');
  const files = withChart({ "templates/a.yaml": template }, 'values = [file("v.yaml")]');
  const { findings } = await lintFiles({ ...files, "v.yaml": `password: ${SECRET}\n` });
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toMatch(/ZqXw9/i);
});

const withValues = (values: string) => rendered({ "main.tf": remote('file("v.yaml")'), "v.yaml": `${values}\n` });

test.each([
  `proxySecret: ${SECRET}`,
  `secret_id: "${SECRET}"`,
  `auth: ${SECRET}`,
  `conf: |\n  port 6379\n  requirepass ${SECRET}`,
  `db: Server=db;Password=a ${SECRET};Pooling=true`,
])("render hides %s", async (values) => {
  expect(await withValues(values)).not.toContain(SECRET);
});

test.each(["proxySecret: proxy-login-v2", "secret_id: prod/db", "auth: OAuth2"])("render shows %s", async (values) => {
  expect(await withValues(values)).toContain(values.split(": ")[1]);
});
