import { expect, test } from "vitest";
import { type LintOptions, render } from "../../src/index.js";
import { LIMITS } from "../../src/support/limits.js";
import { backend, FROM_STATE, output, quota, READS_S3, remoteState, S3, SIZES } from "../support/environments.js";
import { lintFiles, project } from "../support/lint.js";

/** What the quota gets, or "?" if that is not known. */
async function memoryIn(files: Record<string, string>, options?: LintOptions) {
  const { objects, errors } = await render(project({ ".git/HEAD": "", ...files }, options));
  expect(errors).toEqual([]);
  const [memory = ""] = objects.map(
    ({ manifest }) => (manifest as { spec: { hard: Record<string, string> } }).spec.hard["limits.memory"],
  );
  return /^\d+G\w$/.test(memory) ? memory : "?";
}

const pair = (platform: string, teams: string) => ({ "platform/main.tf": platform, "teams/main.tf": teams });
const ONE = output('"1Gi"');
const IN_CLUSTER = backend("kubernetes", 'secret_suffix = "s"\nconfig_context = "dev"');
const BY_WORKSPACE = SIZES + output("local.sizes[terraform.workspace]");

test.each([
  [S3, "s3", 'bucket = "b", key = "platform", region = "x"', "1Gi"],
  [S3, "s3", 'bucket = "other", key = "platform"', "?"],
  [S3, "gcs", 'bucket = "b", prefix = "platform"', "?"],
  [backend("s3", 'key = "platform"'), "s3", 'key = "platform"', "?"],
  [backend("gcs", 'bucket = "b"'), "gcs", 'bucket = "b"', "1Gi"],
  [backend("gcs", 'bucket = "b"'), "gcs", 'bucket = "b", prefix = timestamp()', "?"],
  [
    backend("azurerm", 'storage_account_name = "a"\ncontainer_name = "c"\nkey = "k"'),
    "azurerm",
    'storage_account_name = "a", container_name = "c", key = "k"',
    "1Gi",
  ],
  [backend("cos", 'bucket = "b"'), "cos", 'bucket = "b", prefix = "env:"', "?"],
  [IN_CLUSTER, "kubernetes", 'secret_suffix = "s", config_context = "dev"', "1Gi"],
  [IN_CLUSTER, "kubernetes", 'secret_suffix = "s", config_context = "prod"', "?"],
  ["", "local", 'path = "${path.module}/../platform/terraform.tfstate"', "1Gi"],
  [S3, "local", 'path = "../platform/terraform.tfstate"', "?"],
  [backend("local", 'path = "../states/a"'), "local", 'path = "../states/a"', "1Gi"],
  [
    backend("cloud", 'organization = "o"\nworkspaces { name = "n" }'),
    "remote",
    'organization = "o", workspaces = { name = "n" }',
    "1Gi",
  ],
  [
    backend("remote", 'organization = "o"\nworkspaces { prefix = "n-" }'),
    "remote",
    'organization = "o", workspaces = { name = "n-dev" }',
    "1Gi",
  ],
])("%j, read as %s { %s }, gives %s", async (own, type, config, memory) => {
  expect(await memoryIn(pair(own + ONE, remoteState(type, config) + FROM_STATE))).toBe(memory);
});

test("the other root is in the workspace that is read", async () => {
  const read = (key: string, more = "") =>
    memoryIn(pair(S3 + BY_WORKSPACE, remoteState("s3", `bucket = "b", key = "${key}"`, more) + FROM_STATE));
  expect(await read("platform", 'workspace = "dev"')).toBe("2Gi");
  expect(await read("env:/prod/platform")).toBe("16GB");
  expect(await read("platform", "workspace = terraform.workspace")).toBe("?");
  expect(await read("platform")).toBe("?");
});

test("tfe_outputs finds a tagged root, with the variable files of the workspace's name", async () => {
  const read = (workspace: string, tags = '["platform"]') =>
    memoryIn({
      ...pair(
        `${backend("cloud", `organization = "o"\nworkspaces { tags = ${tags} }`)}variable "memory" {}\n${output("var.memory")}`,
        `data "tfe_outputs" "other" {\n  organization = "o"\n  workspace = "${workspace}"\n}\n${quota("data.tfe_outputs.other.nonsensitive_values.memory")}`,
      ),
      "platform/terraform.tfvars": 'memory = "1Gi"',
      "platform/env/prod.tfvars": 'memory = "3Gi"',
    });
  expect(await read("platform-prod")).toBe("3Gi");
  expect(await read("platform-other")).toBe("?");
  expect(await read("platform-prod", '["aws"]')).toBe("?");
});

test("what rests on a default, here or there, is not known", async () => {
  const variable = (text: string) => `variable "v" {\n  default = "${text}"\n}\n`;
  expect(await memoryIn(pair(S3 + variable("1Gi") + output("var.v"), READS_S3))).toBe("?");
  expect(await memoryIn(pair(S3 + ONE, variable("b") + READS_S3.replace('"b"', "var.v")))).toBe("?");
  expect(await memoryIn(pair(`${S3}variable "v" {}\n${output("var.v")}`, READS_S3), { variables: { v: "1Gi" } })).toBe(
    "?",
  );
});

test("a secret of the other root is not shown", async () => {
  const reads = READS_S3 + quota("data.terraform_remote_state.other.outputs.db_password", "other");
  const outputs =
    output('"hunter2-one"', "sensitive = true") + output('"hunter2-two"').replace("memory", "db_password");
  const files = pair(S3 + outputs, reads);
  expect(JSON.stringify([await lintFiles(files), await render(project(files))])).not.toContain("hunter2");
});

test("of several roots with the backend, only one that is nearest counts", async () => {
  const files = {
    "a/teams/main.tf": READS_S3,
    "b/platform/main.tf": S3 + output('"2Gi"'),
    "c/platform/main.tf": S3 + output('"3Gi"'),
  };
  expect(await memoryIn(files)).toBe("?");
  expect(await memoryIn({ ...files, "a/platform/main.tf": S3 + ONE })).toBe("1Gi");
});

test("states are followed through a third root, and not round a ring", async () => {
  const passesOn = (key: string) =>
    remoteState("s3", `bucket = "b", key = "${key}"`) + output("data.terraform_remote_state.other.outputs.memory");
  const third = backend("s3", 'bucket = "b"\nkey = "third"');
  const files = pair(S3 + passesOn("third"), READS_S3);
  expect(await memoryIn({ ...files, "third/main.tf": third + ONE })).toBe("1Gi");
  expect(await memoryIn({ ...files, "third/main.tf": third + passesOn("platform") })).toBe("?");
});

test("a root outside the given paths is read, and its broken file fails no run", async () => {
  const files = {
    ".git/HEAD": "",
    ...pair(S3 + output('"16GB"'), READS_S3),
    "other/main.tf": 'terraform { backend "s3" {',
  };
  const { findings, errors, inferred } = await lintFiles(files, { paths: ["teams"] });
  expect(errors).toEqual([]);
  expect(findings).toMatchObject([{ level: "error", location: { file: "teams/main.tf" } }]);
  expect(inferred).toMatchObject([
    { message: "data.terraform_remote_state.other reads the outputs of platform, which has that backend" },
  ]);
});

test.each([
  [LIMITS.stateDepth, "1Gi"],
  [LIMITS.stateDepth + 1, "?"],
])("a chain of %i states gives %s", async (length, memory) => {
  const reads = (index: number) => remoteState("local", `path = "../r${index}/terraform.tfstate"`);
  const passesOn = output("data.terraform_remote_state.other.outputs.memory");
  const chain = Array.from(
    { length },
    (_, index) => [`r${index}/main.tf`, index + 1 < length ? reads(index + 1) + passesOn : ONE] as const,
  );
  expect(await memoryIn({ "teams/main.tf": reads(0) + FROM_STATE, ...Object.fromEntries(chain) })).toBe(memory);
});

test("a set stays a set, whose keys are its members", async () => {
  const reads = READS_S3.replace(/data\.\S+\.memory/, "[for key, _ in $& : key][0]");
  expect(await memoryIn(pair(S3 + output('toset(["1Gi"])'), reads))).toBe("1Gi");
});
