import { expect, test } from "vitest";
import { lintFiles, requiring } from "../support/lint.js";
import { BAD, BROKEN, configMap, GOOD } from "../support/snippets.js";

const call = (source: string, name: string) => `module "m" {\n  source = "${source}"\n  n = ${name}\n}\n`;
const FILES = {
  "envs/prod/main.tf": requiring("2.17.0", "helm") + call("../../stack", BAD) + configMap('"Own_Name"'),
  "stack/main.tf": `variable "n" {}\n${call("../modules/app", "var.n")}`,
  "modules/app/main.tf": `variable "n" {}\n${configMap("var.n")}`,
  "modules/app/helm.tf":
    'resource "helm_release" "a" {\n  name  = "a"\n  chart = "oci://charts.test/a"\n  set {\n    name  = "a"\n    value = 1\n  }\n}\n',
  "unrelated/main.tf": configMap(BAD),
};

test.each(["modules", "modules/app", "modules/app/main.tf", "modules/app/helm.tf"])(
  "%s shows what a run on the whole repository shows there",
  async (given) => {
    const whole = (await lintFiles(FILES)).findings.filter(({ location }) => location.file.startsWith(given));
    expect(whole.map(({ rule }) => rule)).toEqual(given.endsWith("helm.tf") ? [] : ["invalid-name"]);
    expect((await lintFiles(FILES, { paths: [given] })).findings).toEqual(whole);
  },
);

test("variables that come with a folder make it the root", async () => {
  const { findings } = await lintFiles(FILES, { paths: ["modules/app"], variables: { n: "Own_Name" } });
  expect(findings.find(({ rule }) => rule === "invalid-name")?.message).toContain("Own_Name");
});

test("a broken caller fails the run, but a broken module beside the given one does not", async () => {
  const files = {
    ...FILES,
    "unrelated/main.tf": BROKEN,
    "envs/prod/more.tf": 'module "other" {\n  source = "../../other"\n}\n',
    "other/main.tf": BROKEN,
    "stack/broken.tf": BROKEN,
  };
  const { errors, skipped } = await lintFiles(files, { paths: ["modules"] });
  expect(errors.map(({ location }) => location.file)).toEqual(["stack/broken.tf"]);
  expect(skipped.map(({ location }) => location.file)).toContain("other/main.tf");
});

test("a suppression that only another root needs is not called unused", async () => {
  const files = {
    "dev/main.tf": call("../m", GOOD),
    "prod/main.tf": call("../m", BAD),
    "m/main.tf": `variable "n" {}\n# tfkubelint-ignore: invalid-name\n${configMap("var.n")}`,
  };
  for (const given of ["dev", "m"]) expect((await lintFiles(files, { paths: [given] })).findings).toEqual([]);
});

test("HashiCorp's parser confirms a syntax error unless it is turned off, with or without a cache", async () => {
  const messageWith = async (options: object) => (await lintFiles(BROKEN, options)).errors[0]?.message;
  expect(await messageWith({ cache: new Map() })).toContain("(Terraform: ");
  expect(await messageWith({ confirmSyntaxErrors: false })).not.toContain("(Terraform: ");
});
