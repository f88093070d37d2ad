import { describe, expect, test } from "vitest";
import { lintFiles } from "../support/lint.js";
import {
  BOOTSTRAP,
  CHART,
  configMap,
  deployment,
  fluxKustomization,
  found,
  helmRelease,
  REMOTE,
  rendered,
  service,
  unchecked,
  URL,
  withFlux,
} from "./support.js";

const BAD = configMap("Bad_name");
const variables = (data: string) => `targetNamespace: shop\n  postBuild: { substitute: { ${data} } }`;

describe("a Kustomization", () => {
  test("without a kustomization file, takes all below its path but what is ignored", async () => {
    const files = {
      "apps/deep/a.yaml": BAD,
      "apps/built/kustomization.yaml": "resources: []",
      "apps/built/b.yaml": "x",
      "apps/old/c.yaml": "x",
      ".sourceignore": "old/",
    };
    expect(await found(withFlux(files))).toEqual(["invalid-name apps/deep/a.yaml"]);
  });

  test.each([
    ["a missing path", {}, undefined, "gitops-missing-path clusters/prod/apps.yaml"],
    ["a file that is no object", { "apps/values.yaml": "size: 1" }, undefined, "gitops-build-failure apps/values.yaml"],
    ["an object without a namespace", { "apps/a.yaml": configMap("a") }, "", "gitops-build-failure apps/a.yaml"],
    [
      "a patch for nothing",
      { "apps/a.yaml": configMap("a") },
      "targetNamespace: a\n  patches: [{ target: { name: b }, patch: '[]' }]",
      "patch-matches-nothing clusters/prod/apps.yaml",
    ],
  ])("%s is found", async (_, files, spec, expected) => {
    expect(await found(withFlux(files, spec))).toEqual([expected]);
  });

  test("reads its own kustomization file leniently", async () => {
    expect(
      await found(withFlux({ "apps/kustomization.yaml": "colour: red\nimages: [{ name: a, newTag: 1.10 }]" })),
    ).toEqual([]);
  });

  test.each([
    ["decryption: { provider: sops }", []],
    ["", ["gitops-build-failure apps/secret.yaml"]],
  ])("a Secret of SOPS, with %j", async (spec, expected) => {
    const secret =
      "apiVersion: v1\nkind: Secret\nmetadata: { name: db }\ndata:\n  password: ENC[AES256_GCM,data:AA]\nsops:\n  mac: ENC[AES256_GCM,data:AA]\n";
    const reader = deployment("env: [{ name: A, valueFrom: { secretKeyRef: { name: db, key: password } } }]");
    expect(
      await found(
        withFlux({ "apps/secret.yaml": secret, "apps/web.yaml": reader }, `targetNamespace: shop\n  ${spec}`),
      ),
    ).toEqual(expected);
  });

  test("the bootstrap's own Kustomization counts as it is written", async () => {
    const own = fluxKustomization("flux-system", "./clusters/prod", "postBuild: { substitute: { folder: apps } }");
    const files = withFlux({
      "clusters/prod/sync.yaml": own,
      "clusters/prod/apps.yaml": fluxKustomization("apps", "./${folder}"),
      "apps/a.yaml": BAD,
    });
    expect(await found(files)).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("files that the bootstrap has yet to write are no fault", async () => {
    const files = {
      "clusters/prod/flux-system/kustomization.yaml": "resources: [gotk-components.yaml, gotk-sync.yaml]",
      "apps/a.yaml": BAD,
    };
    expect(await found(withFlux(files))).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("common labels that are not known leave an object's labels unknown", async () => {
    const main = `variable "labels" {}
resource "kubectl_manifest" "it" {
  yaml_body = yamlencode({
    apiVersion = "kustomize.toolkit.fluxcd.io/v1"
    kind       = "Kustomization"
    metadata   = { name = "apps", namespace = "flux-system" }
    spec = {
      sourceRef       = { kind = "GitRepository", name = "flux-system" }
      path            = "./apps"
      targetNamespace = "shop"
      commonMetadata  = { labels = var.labels, annotations = { team = "shop" } }
    }
  })
}`;
    expect(await rendered({ ...REMOTE, "main.tf": main, "apps/a.yaml": configMap("a") }, "ConfigMap")).toMatchObject([
      { metadata: { labels: expect.stringContaining("${") as string, annotations: { team: "shop" } } },
    ]);
  });

  test.each(["", "/"])(
    "a folder that a cluster deploys is no cluster itself, if the path ends in '%s'",
    async (end) => {
      const files = {
        ...REMOTE,
        "main.tf": `variable "name" {}\n${BOOTSTRAP.replace("clusters/prod", `clusters/\${var.name}${end}`)}`,
        "clusters/prod/apps.yaml": fluxKustomization("apps", "./clusters/shared"),
        "clusters/shared/a.yaml": configMap("a"),
      };
      expect(await rendered(files, "ConfigMap")).toHaveLength(1);
    },
  );

  test("two that wait for each other are found", async () => {
    const waiting = (name: string, other: string) =>
      fluxKustomization(name, "./apps", `dependsOn: [{ name: ${other} }]`);
    const files = withFlux({
      "clusters/prod/apps.yaml": `${waiting("a", "b")}---\n${waiting("b", "a")}---\n${waiting("c", "a")}`,
      "apps/README": "",
    });
    expect(await found(files)).toEqual(Array(2).fill("flux-dependency clusters/prod/apps.yaml"));
  });
});

describe("variables", () => {
  test.each([
    ["${a}", "web"],
    ["${n}", 3],
    ["x-${n}", "x-3"],
    ["${gone:=${a}}", "web"],
    ["${a^^}-${a:1:1}", "WEB-e"],
    ["$${a} $a", "${a} $a"],
    ["${quoted}", "3"],
  ])("%s gives %j", async (text, value) => {
    const widget = `apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\nspec: "${text}"`;
    const files = withFlux({ "apps/a.yaml": widget }, variables(`a: web, n: "3", quoted: '"3"'`.replace("n:", '"n":')));
    expect(await rendered(files, "Widget")).toMatchObject([{ spec: value }]);
  });

  test.each([
    ["a: ${gone}", variables("a: b"), ["flux-unset-variable apps/a.yaml"]],
    ["a: ${field.name}", variables("a: b"), ["gitops-build-failure apps/a.yaml"]],
    ["a: ${gone}", "targetNamespace: shop\n  postBuild: { substituteFrom: [{ kind: Secret, name: elsewhere }] }", []],
    ["a: ${gone}", undefined, []],
  ])("%s (%#)", async (data, spec, expected) => {
    expect(await found(withFlux({ "apps/a.yaml": configMap("a", data) }, spec))).toEqual(expected);
  });

  test("a secret does not show in a key", async () => {
    const secret =
      "apiVersion: v1\nkind: Secret\nmetadata: { name: vars, namespace: flux-system }\nstringData: { pin: hunt }\n";
    const spec = "targetNamespace: shop\n  postBuild: { substituteFrom: [{ kind: Secret, name: vars }] }";
    const files = withFlux(
      { "apps/a.yaml": configMap("a", "a: b\n  ${pin}: c"), "clusters/prod/vars.yaml": secret },
      spec,
    );
    expect((await rendered(files, "ConfigMap")).map(({ data }) => data)).toEqual([{ a: "b" }]);
  });

  test("an object may turn them off", async () => {
    const own = configMap("a\n  annotations: { kustomize.toolkit.fluxcd.io/substitute: disabled }", "a: ${gone}");
    expect(await found(withFlux({ "apps/a.yaml": own }, variables("a: b")))).toEqual([]);
  });

  test("they may come from a Kustomization that is followed later", async () => {
    const files = withFlux(
      {
        "clusters/prod/z.yaml": fluxKustomization("z", "./z", "targetNamespace: flux-system"),
        "z/a.yaml": configMap("vars", "port: '99999'"),
        "apps/a.yaml": service("web", "${port}"),
      },
      "targetNamespace: shop\n  postBuild: { substituteFrom: [{ kind: ConfigMap, name: vars }] }",
    );
    expect(await found(files)).toEqual(["invalid-value apps/a.yaml"]);
  });
});

describe("a HelmRelease", () => {
  test.each([
    ["replicas", ["helm-unread-value apps/release.yaml"]],
    ["replicaCount", []],
  ])("passes %s to a chart of the repository", async (key, expected) => {
    expect(await found(withFlux({ ...CHART, "apps/release.yaml": helmRelease(`values: { ${key}: 3 }`) }))).toEqual(
      expected,
    );
  });

  test.each([
    ["values.yaml", ["helm-unread-value apps/prod.txt"]],
    ["other.yaml", ["missing-key apps/release.yaml"]],
  ])("takes valuesFrom out of a generated ConfigMap with the key %s", async (key, expected) => {
    const kustomization = `resources: [release.yaml]\nconfigMapGenerator: [{ name: values, files: [${key}=prod.txt], options: { disableNameSuffixHash: true } }]`;
    const files = {
      "apps/kustomization.yaml": kustomization,
      "apps/prod.txt": "colour: red\n",
      "apps/release.yaml": helmRelease("valuesFrom: [{ kind: ConfigMap, name: values }]"),
    };
    expect(await found(withFlux({ ...CHART, ...files }))).toEqual(expected);
  });

  test("its post-renderers change the chart's objects", async () => {
    const renderer =
      "postRenderers: [{ kustomize: { patches: [{ target: { kind: Deployment }, patch: '- { op: add, path: /spec/replicas, value: many }' }] } }]";
    expect(await found(withFlux({ ...CHART, "apps/release.yaml": helmRelease(renderer) }))).toEqual([
      "manifest-schema apps/release.yaml",
    ]);
  });

  test("a chart in a HelmRepository is looked for in the cache", async () => {
    const repository =
      "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: { name: ours }\nspec: { url: https://charts.test }\n";
    const release = helmRelease("", "chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: ours }");
    const { skipped } = await lintFiles(withFlux({ "apps/all.yaml": `${release}---\n${repository}` }));
    expect(skipped).toMatchObject([
      { reason: "not-in-cache", message: expect.stringContaining("https://charts.test/web 1.0.0") },
    ]);
  });
});

describe("the operator", () => {
  const files = withFlux({ "apps/a.yaml": BAD });

  test("a FluxInstance starts the sync", async () => {
    const spec = `{ sync = { kind = "GitRepository", url = "${URL}", ref = "refs/heads/main", path = "clusters/prod" } }`;
    const main = `resource "kubectl_manifest" "flux" {
  yaml_body = yamlencode({ apiVersion = "fluxcd.controlplane.io/v1", kind = "FluxInstance", metadata = { name = "flux", namespace = "flux-system" }, spec = ${spec} })
}`;
    expect(await found({ ...files, "main.tf": main })).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("so do the values of its chart, where a variable names the cluster's folder", async () => {
    const main = `variable "name" {}
resource "helm_release" "flux" {
  name      = "flux"
  namespace = "flux-system"
  chart     = "oci://charts.test/flux-instance"
  values    = [yamlencode({ instance = { sync = { url = "${URL}", path = "clusters/\${var.name}" } } })]
}
resource "kubernetes_config_map_v1" "vars" {
  metadata {
    name      = "\${var.name}-vars"
    namespace = "flux-system"
  }
  data = { a = "b" }
}`;
    const spec = "targetNamespace: shop\n  postBuild: { substituteFrom: [{ kind: ConfigMap, name: prod-vars }] }";
    const all = { ...withFlux({ "apps/a.yaml": configMap("a", "a: ${gone}") }, spec), "main.tf": main };
    expect(await found(all)).toEqual(["flux-unset-variable apps/a.yaml"]);
  });
});

test("two clusters never meet", async () => {
  const cluster = (name: string) => ({
    [`clusters/${name}/apps.yaml`]: fluxKustomization(`apps-${name}`, `./${name}`),
    [`${name}/a.yaml`]: configMap("a", `a: ${name}`),
  });
  const main = `variable "name" {}\n${BOOTSTRAP.replace("clusters/prod", "clusters/${var.name}")}`;
  const files = { ...REMOTE, ...cluster("prod"), ...cluster("test"), "main.tf": main };
  expect([await found(files), await unchecked(files)]).toEqual([[], []]);
  expect(await rendered(files, "ConfigMap")).toHaveLength(2);
});
