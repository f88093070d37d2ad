import { expect, test } from "vitest";
import { lintFiles } from "../support/lint.js";

async function errorsFor(field: object, a: unknown) {
  const spec = { type: "object", properties: { a: field } };
  const versions = [
    { name: "v1", served: true, schema: { openAPIV3Schema: { type: "object", properties: { spec } } } },
  ];
  const definition = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    spec: { group: "example.com", scope: "Cluster", names: { kind: "Backup" }, versions },
  };
  const object = { apiVersion: "example.com/v1", kind: "Backup", metadata: { name: "a" }, spec: { a } };
  const { findings, errors } = await lintFiles({
    ".tfkubelint.yaml": "crds: [crds.yaml]",
    "crds.yaml": JSON.stringify(definition),
    "main.tf": `resource "kubectl_manifest" "a" {\n  yaml_body = jsonencode(${JSON.stringify(object)})\n}\n`,
  });
  expect(errors).toEqual([]);
  return findings.filter(({ level }) => level === "error").map(({ message, help }) => `${message}; ${help}`);
}

const text = (format: string) => ({ type: "string", format });
const pair = (more: object) => ({
  type: "object",
  properties: { b: { type: "integer" }, c: { type: "integer" } },
  ...more,
});
const EITHER = [{ required: ["b"] }, { required: ["c"] }];

test.each<[string, object, unknown, unknown]>([
  ["base64 text", text("byte"), "YQ==", "a b"],
  ["a range of addresses", text("cidr"), "10.0.0.0/8", "10.0.0.0"],
  ["a date", text("date"), "2030-01-31", "31.01.2030"],
  ["a time", text("date-time"), "2030-01-31T12:00:00+01:00", "2030-01-31"],
  ["a duration", text("duration"), "1h30m", "90"],
  ["an email address", text("email"), "a@example.com", "a"],
  ["a host name", text("hostname"), "example.com", "https://example.com"],
  ["an IPv6 address", text("ipv6"), "2001:db8::1", "192.0.2.1"],
  ["a URI", text("uri"), "https://example.com", "example.com"],
  ["a UUID", text("uuid"), "123e4567-e89b-12d3-a456-426614174000", "123"],
  ["less than 2", { type: "integer", maximum: 2, exclusiveMaximum: true }, 1, 2],
  ["32 bits", { type: "integer", format: "int32" }, 2 ** 31 - 1, 2 ** 32],
  ["a multiple of 5", { type: "integer", multipleOf: 5 }, 10, 11],
  ["at most 1 item", { type: "array", items: { type: "integer" }, maxItems: 1 }, [1], [1, 2]],
  ["at least 2 fields", pair({ minProperties: 2 }), { b: 1, c: 1 }, { b: 1 }],
  ["exactly one of b, c", pair({ oneOf: EITHER }), { b: 1 }, { b: 1, c: 1 }],
  ["at least one of b, c", pair({ anyOf: EITHER }), { b: 1, c: 1 }, {}],
  ["not have b with c", pair({ not: { required: ["b", "c"] } }), { c: 1 }, { b: 1, c: 1 }],
])("a definition asks for %s", async (words, field, good, bad) => {
  expect(await errorsFor(field, good)).toEqual([]);
  expect(await errorsFor(field, bad)).toEqual([expect.stringContaining(words)]);
});
