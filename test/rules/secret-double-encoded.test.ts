import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";
import { typedBlock } from "../support/provider-blocks.js";
import { pod } from "../support/single-objects.js";

test.each([
  ['"tls.crt" = filebase64("tls.crt")', ["error"]],
  ["password = base64encode(var.unknown)", ["warning"]],
  ["password = local.encoded", ["warning"]],
  ["KEY_BASE64 = base64encode(var.unknown)", []],
  ["basic_auth = base64encode(var.unknown)", []],
  ["basic_auth_password = base64encode(var.unknown)", ["warning"]],
  ['token = base64encode("collector:${var.unknown}")', []],
  ['token = "Y29sbGVjdG9yOmV4YW1wbGU="', []],
  ['auth = base64encode("admin:${var.unknown}")', ["warning"]],
  ['url = base64encode("postgres://db/${var.unknown}")', ["warning"]],
  ["caData = base64encode(var.unknown)", []],
  ["key = base64encode(random_password.key.result)", []],
  ["key = base64encode(resource.random_password.key.result)", []],
  ["key = base64encode(core::sha256(var.unknown))", []],
  ["key = base64encode(var.random_settings.p)", ["warning"]],
  ['config = jsonencode({ auth = base64encode("a:b") })', []],
])("secret-double-encoded: %s", async (entry, expected) => {
  const text = `locals { encoded = base64encode("example") }\n${typedBlock("secret_v1", `data = { ${entry} }`)}`;
  expect(await levelsOf("secret-double-encoded", { "main.tf": text, "tls.crt": "text" })).toEqual(expected);
});

describe("fixes", () => {
  test.each([[typedBlock("secret_v1", "data = { key = base64encode(var.key) }"), "key = var.key }", false]])(
    "the fix ends the finding, case %#",
    async (text, cure, safe) => {
      const [{ fix } = { fix: undefined }] = await findingsOf("secret-double-encoded", text);
      expect(fix?.safe).toBe(safe);
      const lines = text.split("\n");
      for (const { line, column, endColumn, text: written } of fix?.edits.toReversed() ?? [])
        lines[line - 1] = `${lines[line - 1]?.slice(0, column - 1)}${written}${lines[line - 1]?.slice(endColumn - 1)}`;
      expect(lines.join("\n")).toContain(cure);
      expect(await findingsOf("secret-double-encoded", lines.join("\n"))).toEqual([]);
    },
  );
});

test.each([
  ["Authorization=Basic $(LOGIN)", []],
  ["Authorization=Bearer $(LOGIN)", ["warning"]],
])("a pod that uses the key in %s", async (header, levels) => {
  const variables = `env {\nname = "LOGIN"\nvalue_from {\nsecret_key_ref {\nname = "it"\nkey = "login"\n}\n}\n}\nargs = ["${header}"]`;
  const secret = typedBlock("secret_v1", "data = { login = base64encode(var.unknown) }");
  expect(await levelsOf("secret-double-encoded", secret + pod(variables))).toEqual(levels);
});
