import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lint } from "../../src/index.js";
import { repositoryWith } from "../support/command.js";
import { type Files, findingsOf, lintFiles } from "../support/lint.js";

const reading = (value: string, more = "") =>
  `variable "on" {}\nresource "kubernetes_config_map_v1" "c" {\n${more}\nmetadata { name = "c" }\ndata = { a = ${value} }\n}\n`;
const GONE = '"${path.module}/conf/app.ini"';
const FILE = `file(${GONE})`;

test.each<[string, Files, string]>([
  ["a slip in the name", { "main.tf": reading(FILE), "conf/apps.ini": "" }, 'did you mean "conf/apps.ini"?'],
  ["a slip in a folder", { "main.tf": reading(FILE), "cnf/app.ini": "" }, 'did you mean "cnf/app.ini"?'],
  ["a template", reading(`templatefile(${GONE}, {})`), "correct the path"],
  ["a local", `locals {\n a = filebase64(${GONE})\n}\n${reading("try(local.a, null)")}`, "correct the path"],
  ["a bare path in a root", `provider "kubernetes" {}\n${reading('file("app.ini")')}`, "correct the path"],
])("%s", async (_, files, help) => {
  expect(await findingsOf("unreadable-file", files)).toMatchObject([{ help: expect.stringContaining(help) }]);
});

test.each<[string, Files]>([
  ["try", reading(`try(${FILE}, "")`)],
  ["can", reading(`can(${FILE}) ? ${FILE} : ""`)],
  ["an unknown condition", reading(`var.on ? ${FILE} : ""`)],
  ["a choice of paths", reading(`file(var.on ? ${GONE} : "main.tf")`)],
  ["fileexists in count", { "main.tf": reading(FILE, `count = fileexists(${GONE}) ? 1 : 0`), "conf/apps.ini": "" }],
  ["a block that may be off", reading(FILE, "count = var.on ? 1 : 0")],
  ["a default", `variable "f" {\n default = "a.ini"\n}\n${reading('file("${path.module}/${var.f}")')}`],
  ["a bare path in a module for others", reading('file("app.ini")')],
  [".gitignore", { "main.tf": reading(FILE), ".gitignore": "conf/\n" }],
  ["a submodule", { "main.tf": reading(FILE), ".gitmodules": '[submodule "c"]\n\tpath = conf\n' }],
  ["an encrypted copy", { "main.tf": reading(FILE), "conf/app.ini.gpg": "" }],
  ["git's own folder", reading('file("${path.module}/.git/key")')],
  ["local_file", `resource "local_file" "f" {\n filename = ${GONE}\n}\n${reading(FILE)}`],
  [
    "a provisioner",
    `resource "terraform_data" "t" {\n provisioner "local-exec" {\n command = "make conf/app.ini"\n}\n}\n${reading(FILE)}`,
  ],
  [
    "the local_file data source",
    `data "local_file" "f" {\n filename = ${GONE}\n}\n${reading("data.local_file.f.content")}`,
  ],
])("silent with %s", async (_, files) => {
  expect(await findingsOf("unreadable-file", files)).toEqual([]);
});

test.each([
  ["Latin-1", Buffer.from("a: café\n", "latin1"), "unreadable-file"],
  ["UTF-16", Buffer.from("\ufeffa: b\n", "utf16le"), "unreadable-file"],
  ["UTF-16 without a byte order mark", Buffer.from("a: b\n", "utf16le"), "invalid-yaml"],
])("a YAML file in %s", async (_, bytes, rule) => {
  const cwd = repositoryWith({ "main.tf": reading('yamldecode(file("a.yaml")).a') });
  writeFileSync(path.join(cwd, "a.yaml"), bytes);
  expect((await lint({ cwd })).findings).toMatchObject([{ rule, message: expect.stringContaining("UTF-8") }]);
});

test("a file that fileexists guards is not listed as unreadable", async () => {
  const { findings, skipped } = await lintFiles(reading(`fileexists(${GONE}) ? ${FILE} : ""`));
  expect([findings, skipped]).toEqual([[], []]);
});
