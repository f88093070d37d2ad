import { describe, expect, test } from "vitest";
import { CHART, configMap, found, rendered, service, unchecked } from "./support.js";

const applying = (source: string) => `resource "kustomization_resource" "all" {
  for_each = data.${source}.it.ids
  manifest = data.${source}.it.manifests[each.value]
}
`;

describe("the kustomization provider", () => {
  const built = (path = "base") =>
    `data "kustomization_build" "it" {\n  path = "\${path.module}/${path}"\n}\n${applying("kustomization_build")}`;
  const base = (name: string) => ({
    "base/kustomization.yaml": "namespace: shop\nresources: [service.yaml]",
    "base/service.yaml": service(name),
  });

  test.each([
    ["web.front", ["invalid-name base/service.yaml"]],
    ["web", []],
  ])("builds a Service %s", async (name, expected) => {
    expect(await found({ "main.tf": built(), ...base(name) })).toEqual(expected);
  });

  test.each([
    ['"web.front"', "$NAME", ["invalid-name base/service.yaml"]],
    ['"web"', "$NAME", []],
    ["var.name", "$NAME", []],
    // This one may match JSON's own text, so nothing is known.
    ['"web.front"', "null", []],
  ])("replace puts %s for %s into a manifest", async (name, placeholder, expected) => {
    const replaced = built().replace(
      /manifest = (.*)/,
      (_, text: string) => `manifest = replace(${text}, "${placeholder}", ${name})`,
    );
    expect(await found({ "main.tf": `variable "name" {}\n${replaced}`, ...base(`a-${placeholder}`) })).toEqual(
      expected,
    );
  });

  test("a missing folder is found, and a file outside the kustomization's own", async () => {
    expect(await found({ "main.tf": built("gone") })).toEqual(["gitops-missing-path main.tf"]);
    const outside = { "base/kustomization.yaml": "resources: [../a.yaml]", "a.yaml": configMap("a") };
    expect(await found({ "main.tf": built(), ...outside })).toEqual(["gitops-build-failure base/kustomization.yaml"]);
  });

  test("an overlay is read from its blocks, with what is not known", async () => {
    const main = `variable "team" {}
data "kustomization_overlay" "it" {
  resources     = ["base"]
  name_prefix   = "a-"
  common_labels = { team_name = var.team }
  config_map_generator {
    name     = "settings"
    literals = ["mode=live"]
    options {
      disable_name_suffix_hash = true
    }
  }
  patches {
    target {
      kind = "Service"
    }
    patch = yamlencode([{ op = "replace", path = "/spec/ports/0/port", value = 80 }])
  }
}
${applying("kustomization_overlay")}`;
    const files = { "main.tf": main, ...base("web") };
    expect(await rendered(files, "ConfigMap")).toMatchObject([
      { metadata: { name: "a-settings" }, data: { mode: "live" } },
    ]);
    expect(await rendered(files, "Service")).toMatchObject([
      { metadata: { labels: { team_name: expect.anything() } }, spec: { ports: [{ port: 80 }] } },
    ]);
  });
});

describe("a postrender script", () => {
  const files = (script: string) => ({
    ...CHART,
    "main.tf":
      'resource "helm_release" "web" {\n  name = "web"\n  chart = "./charts/web"\n  postrender = { binary_path = "./post/run.sh" }\n}\n',
    "post/run.sh": `#!/bin/sh\nset -e\ncd "$(dirname "$0")"\ncat > all.yaml\n${script}\n`,
    "post/kustomization.yaml": "resources: [all.yaml]\nreplicas: [{ name: web, count: 7 }]",
  });

  test("that only runs kustomize is followed", async () => {
    expect(await rendered(files("kustomize build . && rm all.yaml"), "Deployment")).toMatchObject([
      { spec: { replicas: 7 } },
    ]);
    expect(await unchecked(files("kubectl kustomize"))).toEqual([]);
  });

  test("that does more is listed", async () => {
    expect(await unchecked(files("kustomize build . | envsubst"))).toContain("postrender");
  });
});

describe("Talos's inline manifests", () => {
  const secret = (name: string) =>
    `\${yamlencode({ apiVersion = "v1", kind = "Secret", metadata = { name = "${name}" }, stringData = { a = var.a } })}`;
  const main = (name: string, patches: string) => `variable "a" {}
variable "nodes" {}
locals {
  patch   = { cluster = { inlineManifests = [{ name = "own", contents = "${secret("first")}\\n---\\n${secret(name)}" }] } }
  by_node = { for node in var.nodes : node => local.patch }
}
data "talos_machine_configuration" "node" {
  for_each       = toset(["a", "b"])
  config_patches = ${patches}
}`;

  test.each(["[yamlencode(local.patch)]", "[yamlencode(local.by_node[each.key])]"])(
    "are linted once, in %s",
    async (patches) => {
      expect(await found({ "main.tf": main("Bad_name", patches) })).toEqual(["invalid-name main.tf"]);
      expect(await rendered({ "main.tf": main("second", patches) }, "Secret")).toHaveLength(2);
    },
  );
});
