import { expect, test } from "vitest";
import { levelsOf } from "../support/lint.js";
import { typedBlock } from "../support/provider-blocks.js";

const ADDRESS = "kubernetes_service_v1.it.status.0.load_balancer.0.ingress";
const service = (type: string, more = "") => typedBlock("service_v1", `${more}\nspec {\ntype = ${type}\n}`);
const output = (value: string) => `output "it" { value = ${value} }\n`;
const data = (awaited: string) =>
  `${service('"LoadBalancer"', "wait_for_load_balancer = false")}data "kubernetes_service_v1" "it" {\nmetadata { name = "it" }\ndepends_on = [${awaited}]\n}\n${output(`data.${ADDRESS}.0.ip`)}`;

test.each([
  ["a Service waits by default", service('"LoadBalancer"') + output(`${ADDRESS}.0.ip`), []],
  [
    "one that does not",
    service('"LoadBalancer"', "wait_for_load_balancer = false") + output(`${ADDRESS}.0.ip`),
    ["warning"],
  ],
  ["an unknown type", service("var.type") + output(`${ADDRESS}.0.ip`), []],
  ["a condition", service('"NodePort"') + output(`var.public ? ${ADDRESS}.0.ip : ""`), []],
  [
    "a reader that the type switches off",
    `locals { type = "NodePort" }\n${service("local.type")}resource "dns_a_record_set" "it" {\ncount = local.type == "LoadBalancer" ? 1 : 0\naddresses = [${ADDRESS}.0.ip]\n}`,
    [],
  ],
  ["the whole list", service('"NodePort"') + output(`${ADDRESS}[*].ip`), []],
  [
    "the whole list of a resource that is named ingress",
    (service('"NodePort"', "count = 1") + output(`${ADDRESS}[*].ip`))
      .replace('"it"', '"ingress"')
      .replace(".it.", ".ingress[0]."),
    [],
  ],
  ["a data source straight after", data("kubernetes_service_v1.it"), ["warning"]],
  ["a data source after a pause", data("kubernetes_service_v1.it, time_sleep.it"), []],
])("%s", async (_, files, levels) => {
  expect(await levelsOf("address-read-too-early", files)).toEqual(levels);
});
