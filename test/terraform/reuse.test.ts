import { expect, test } from "vitest";
import { findingsOf } from "../support/lint.js";

/** Going through the map once for each of its keys would pass the limit on the steps of one root. */
const SIZE = 6000;
const names = Array.from({ length: SIZE }, (_, index) => (index === 7 ? "Bad" : `name-${index}`));
const MAP = `locals {\n  m = ${JSON.stringify(Object.fromEntries(names.map((name) => [name, name])))}\n}\n`;
const configMap = (name: string, more = "") =>
  `resource "kubernetes_config_map_v1" "a" {\n  ${more}\n  metadata {\n    name = ${name}\n  }\n}\n`;

test.each([
  "keys(local.m)[count.index]",
  "element(values(merge(local.m, {})), count.index)",
  "[for key, value in local.m : value][count.index]",
])(
  "%s takes linear work",
  async (name) => {
    const findings = await findingsOf("invalid-name", MAP + configMap(name, "count = length(local.m)"));
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('"Bad"')]);
  },
  60_000,
);

test("so does the same call in each instance of a module", async () => {
  const findings = await findingsOf("invalid-name", {
    "main.tf": `${MAP}module "c" {\n  source = "./c"\n  count = ${SIZE}\n  m = local.m\n  i = count.index\n}\n`,
    "c/main.tf": `variable "m" { type = map(string) }\nvariable "i" {}\n${configMap("keys(var.m)[var.i]")}`,
  });
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('"Bad"')]);
}, 60_000);

test("a failure that is reused still reaches try in each instance", async () => {
  const name = 'try(tonumber("x"), ["ok", "Bad"][count.index])';
  expect(await findingsOf("invalid-name", configMap(name, "count = 2"))).toHaveLength(1);
});
