import { expect, test } from "vitest";
import { findingsOf } from "../support/lint.js";
import { call } from "../support/modules.js";

const uses = (value: string, more = "") =>
  `resource "kubernetes_config_map_v1" "a" {\n  ${more}\n  metadata {\n    name = "a"\n  }\n  data = { a = ${value} }\n}\n`;

async function helpsFor(argument: string, code: string, { type = "any", root = "", inner = "" } = {}) {
  const findings = await findingsOf("module-unread-key", {
    "main.tf": call("./app", `web = ${argument}`) + root,
    "app/main.tf": `variable "web" {\n  type = ${type}\n}\n${code}`,
    "app/inner/main.tf": `variable "settings" {}\n${inner}`,
  });
  return findings.map(({ help }) => help);
}

const SLIP = "{ replica = 2 }";

test.each([
  "try(var.web.replicas, 1)",
  'lookup(var.web, "replicas", 1)',
  'merge({ replicas = 1 }, var.web)["replicas"]',
  "var.web != null && length(var.web) > 0 && can(var.web.replicas) ? var.web.replicas : 1",
  "try({ own = var.web }.own.replicas, 1)",
  "[for one in [var.web] : try(one.replicas, 1)][0]",
])("a near miss of what %s reads", async (value) => {
  expect(await helpsFor(SLIP, uses(value))).toEqual(["write web.replicas"]);
  expect(await helpsFor("{ replicas = 2, other = 1 }", uses(value))).toEqual([]);
});

test("through locals, for_each, dynamic blocks, lists and further modules", async () => {
  const filtered = "locals {\n  on = { for name, one in var.web : name => one if try(one.create, true) }\n}\n";
  const each = filtered + uses("try(each.value.replicas, 1)", "for_each = local.on");
  expect(await helpsFor(`{ shop = ${SLIP} }`, each, { type: "map(any)" })).toEqual(["write web.shop.replicas"]);
  const dynamic =
    'dynamic "timeouts" {\n for_each = var.web\n content {\n create = try(timeouts.value.replicas, 1)\n }\n }';
  expect(await helpsFor(`[${SLIP}]`, uses("1", dynamic), { type: "list(any)" })).toEqual(["write web.replicas"]);
  const inner = uses("try(var.settings.of.replicas, 1)");
  expect(await helpsFor(SLIP, call("./inner", "settings = { of = var.web }"), { inner })).toEqual([
    "write web.replicas",
  ]);
});

test.each([
  ["it is encoded whole", uses("jsonencode(var.web)")],
  ["its keys are looped over", uses('join(",", [for key, _ in var.web : key])')],
  ["its keys are listed", uses('contains(keys(var.web), "replica")')],
  ["a key is computed", uses("var.web[terraform.workspace]")],
  ["it is an output", 'output "web" {\n  value = { all = var.web }\n}\n'],
  ["a module that is not at hand gets it", call("team/other/aws", "web = var.web")],
  ["a template loops over it", uses('"%{ for k, v in var.web }${k}%{ endfor }"')],
  ["the other spelling is read too", uses("try(var.web.replica, 1)")],
])("silent when %s", async (_, more) => {
  expect(await helpsFor(SLIP, uses("try(var.web.replicas, 1)") + more.replace('"a" {', '"b" {'))).toEqual([]);
});

test("silent for an unknown value, for a key beside the right one, and for a value that serves other code", async () => {
  const code = uses("try(var.web.replicas, 1)");
  expect(await helpsFor("var.given", code, { root: 'variable "given" {}\n' })).toEqual([]);
  expect(await helpsFor("{ replica = 1, replicas = 2 }", code)).toEqual([]);
  const root = `locals {\n  web = ${SLIP}\n}\n`;
  expect(await helpsFor("local.web", code, { root })).toEqual(["write web.replicas"]);
  expect(await helpsFor("local.web", code, { root: root + uses("local.web.replica") })).toEqual([]);
});

test("silent for a key that another argument of the call reads, or that is encoded elsewhere", async () => {
  const code = uses("try(var.web.replicas, 1)");
  const each = `each.value\nfor_each = { a = ${SLIP} }`;
  expect(await helpsFor(each, code)).toEqual(["write web.replicas"]);
  expect(await helpsFor(`${each}\nsize = each.value.replica`, `${code}variable "size" {}\n`)).toEqual([]);
  const root = `locals {\n  web = ${SLIP}\n  all = { web = local.web }\n}\n`;
  expect(await helpsFor("local.web", code, { root })).toEqual(["write web.replicas"]);
  expect(await helpsFor("local.web", code, { root: root + uses("yamlencode(local.all)") })).toEqual([]);
});
