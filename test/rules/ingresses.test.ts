import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf, requiring } from "../support/lint.js";
import { ingress, type Manifest, manifest, service, spell, SPELLINGS } from "../support/spellings.js";

const VARIABLES = 'variable "a" {}\nvariable "b" {}\n';
const secret = (namespace: string, annotations = {}) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "cert", namespace, annotations },
});
const withTls = (...tls: object[]) => ingress("web", undefined, { tls });
const withPath = (path: object) =>
  manifest("networking.k8s.io/v1", "Ingress", "web", {
    spec: { rules: [{ http: { paths: [{ path: "/", pathType: "Prefix", ...path }] } }] },
  });
const withClasses = (annotation: string) => ({
  ...ingress("web", undefined, { ingressClassName: "public" }),
  metadata: { name: "web", namespace: "shop", annotations: { "kubernetes.io/ingress.class": annotation } },
});

describe.each(SPELLINGS)("%s", (spelling) => {
  test.each<[string, string, Record<string, Manifest>, string[]]>([
    ["ingress-cross-namespace", "a Service elsewhere", { s: service({}, "edge"), i: ingress("@s") }, ["error"]],
    [
      "ingress-cross-namespace",
      "partly known namespaces that differ",
      { s: service({}, "${var.a}-x"), i: ingress("@s", undefined, {}, "${var.a}-y") },
      ["error"],
    ],
    [
      "ingress-cross-namespace",
      "two variables",
      { s: service({}, "${var.a}"), i: ingress("@s", undefined, {}, "${var.b}") },
      [],
    ],
    ["ingress-cross-namespace", "a bridge", { s: service({}, "edge"), b: service(), i: ingress("@s") }, []],
    ["ingress-cross-namespace", "a DNS name", { i: ingress("${var.a}.shop.svc") }, ["error"]],
    ["ingress-cross-namespace", "an AWS action", { i: ingress("a.b", { name: "use-annotation" }) }, []],
    [
      "ingress-cross-namespace",
      "a Secret elsewhere",
      { s: secret("certs"), i: withTls({ secretName: "@s" }) },
      ["error"],
    ],
    [
      "ingress-cross-namespace",
      "a Secret that is copied",
      { s: secret("certs", { "replicator.v1.mittwald.de/replicate-to": "shop" }), i: withTls({ secretName: "@s" }) },
      [],
    ],
    ["ingress-cross-namespace", "a Secret named as a host", { i: withTls({ secretName: "shop.example.com" }) }, []],
    [
      "deprecated-ingress",
      "the beta API",
      { i: manifest("extensions/v1beta1", "Ingress", "web", { spec: {} }) },
      ["error"],
    ],
    ["ingress-path", "no backend", { i: withPath({}) }, ["error"]],
    ["ingress-path", "no port", { i: withPath({ backend: { service: { name: "web" } } }) }, ["error"]],
    ["ingress-path", "two ports", { i: ingress("web", { name: "http", number: 80 }) }, ["error"]],
    ["ingress-path", "an unknown port", { i: ingress("web", { number: "${var.a}" }) }, []],
    [
      "ingress-path",
      "no path type",
      { i: withPath({ pathType: undefined, backend: { service: { name: "web", port: { number: 80 } } } }) },
      spelling === "typed" ? [] : ["error"],
    ],
    ["ingress-empty-tls", "an empty block", { i: withTls({}) }, spelling === "typed" ? ["warning"] : []],
    ["ingress-empty-tls", "an unknown secret", { i: withTls({ secretName: "${var.a}" }) }, []],
    [
      "ingress-multiple-tls",
      "a host twice",
      { i: withTls({ hosts: ["${var.a}"], secretName: "x" }, { hosts: ["${var.a}"], secretName: "y" }) },
      ["warning"],
    ],
    [
      "ingress-multiple-tls",
      "secrets that may be one",
      { i: withTls({ hosts: ["h"], secretName: "x" }, { hosts: ["h"], secretName: "${var.a}" }) },
      [],
    ],
    ["ingress-backend-port", "a wrong number", { s: service(), i: ingress("web", { number: 81 }) }, ["error"]],
    ["ingress-backend-port", "a wrong name", { s: service(), i: ingress("@s", { name: "http" }) }, ["error"]],
    [
      "ingress-backend-port",
      "the target port",
      { s: service({ ports: [{ port: 80, targetPort: 8080 }] }), i: ingress("@s", { number: 8080 }) },
      ["warning"],
    ],
    [
      "ingress-backend-port",
      "an unknown port",
      { s: service({ ports: [{ port: "${var.a}" }] }), i: ingress("@s", { number: 81 }) },
      [],
    ],
    [
      "ingress-backend-port",
      "an ExternalName",
      { s: service({ type: "ExternalName", externalName: "x" }), i: ingress("@s", { number: 81 }) },
      [],
    ],
    ["ingress-class-conflict", "two classes", { i: withClasses("nginx") }, ["error"]],
    ["ingress-class-conflict", "classes that may be one", { i: withClasses("${var.a}") }, []],
  ])("%s: %s", async (rule, _, objects, levels) => {
    expect(await levelsOf(rule, VARIABLES + spell(spelling, objects))).toEqual(levels);
  });

  test("the target version sets the level of a beta Ingress and of a doubled class", async () => {
    expect(
      await levelsOf(
        "deprecated-ingress",
        spell(spelling, { i: manifest("extensions/v1beta1", "Ingress", "web", { spec: {} }) }),
        { kubernetesVersion: "1.21" },
      ),
    ).toEqual(["warning"]);
    expect(
      await levelsOf("ingress-class-conflict", spell(spelling, { i: withClasses("public") }), {
        kubernetesVersion: "1.26",
      }),
    ).toEqual(["error"]);
  });

  test("the option max caps the tls blocks", async () => {
    const main = spell(spelling, { i: withTls({ hosts: ["a"] }, { hosts: ["b"] }) });
    const capped = (max: number) =>
      levelsOf("ingress-multiple-tls", {
        "main.tf": main,
        ".tfkubelint.yaml": `rules:\n  ingress-multiple-tls: { max: ${max} }\n`,
      });
    expect([await capped(1), await capped(2)]).toEqual([["warning"], []]);
  });
});

describe("the provider's release", () => {
  const empty = spell("typed", { i: withTls({}) });
  const lock = (version: string) => `provider "example.com/hashicorp/kubernetes" {\n  version = "${version}"\n}\n`;

  test("comes from the option, else the lock file, else the constraints of the whole tree", async () => {
    const files = { "main.tf": `${empty}module "m" {\n source = "./m"\n}\n`, "m/main.tf": requiring(">= 2.20") };
    const locked = { ...files, ".terraform.lock.hcl": lock("2.24.0") };
    expect(await levelsOf("ingress-empty-tls", files)).toEqual(["warning"]);
    expect(await levelsOf("ingress-empty-tls", { ...files, "m/main.tf": requiring(">= 2.25") })).toEqual([]);
    expect(await levelsOf("ingress-empty-tls", locked)).toEqual(["error"]);
    expect(await levelsOf("ingress-empty-tls", locked, { providerVersion: "2.25.0" })).toEqual([]);
  });

  test("an empty block among several says what happens", async () => {
    const said = async (...tls: object[]) =>
      (await findingsOf("ingress-multiple-tls", requiring("2.23.0") + spell("typed", { i: withTls(...tls) }))).map(
        ({ message }) => message,
      );
    expect(await said({}, { hosts: ["a"] })).toEqual([expect.stringContaining("provider 2.23.0 drops all TLS")]);
    expect(await said({ hosts: ["a"] }, {})).toEqual([expect.stringContaining("provider 2.23.0 crashes")]);
  });

  test("tls blocks under opposite conditions are each alone", async () => {
    const dynamic = (rounds: string, content: string) =>
      `dynamic "tls" {\n for_each = ${rounds}\n content {\n${content}\n}\n}\n`;
    const text =
      VARIABLES +
      empty.replace("tls {\n}", dynamic("var.a ? [1] : []", 'hosts = ["a"]') + dynamic("var.a ? [] : [1]", ""));
    expect([await levelsOf("ingress-multiple-tls", text), await levelsOf("ingress-empty-tls", text)]).toEqual([
      [],
      ["warning"],
    ]);
  });
});
