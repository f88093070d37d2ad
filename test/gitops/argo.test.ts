import { describe, expect, test } from "vitest";
import { plainAddressOf } from "../../src/gitops/repository.js";
import { lintFiles } from "../support/lint.js";
import {
  application,
  applicationSet,
  applied,
  CHART,
  configMap,
  deployment,
  found,
  REMOTE,
  rendered,
  service,
  unchecked,
  URL,
  withArgo,
} from "./support.js";

const BAD = configMap("Bad_name");
const names = async (files: Record<string, string>, kind: string) =>
  (await rendered(files, kind)).map(({ metadata }) => (metadata as { name: string }).name);

describe("the source", () => {
  test.each([
    "git@git.example.com:team/platform.git",
    "ssh://git@git.example.com:2222/team/platform",
    "https://token@GIT.example.com/Team/platform/",
  ])("%s is this repository", async (url) => {
    expect(await found(withArgo({}, application("shop", "gone", { url })))).toEqual(["gitops-missing-path app.yaml"]);
  });

  test("Azure DevOps has one address in two spellings", () => {
    expect(plainAddressOf("git@ssh.dev.azure.com:v3/org/shop/platform")).toBe(
      plainAddressOf("https://org@dev.azure.com/org/shop/_git/platform"),
    );
  });

  test("another repository is not followed, though its path is here", async () => {
    const files = withArgo(
      { "apps/a.yaml": BAD },
      application("shop", "apps", { url: "https://git.example.com/team/shop.git" }),
    );
    expect(await found(files)).toEqual([]);
    expect(await unchecked(files)).toEqual(["other-repository", "unreached-yaml"]);
    const config = { ".tfkubelint.yaml": "repository-urls: [git@git.example.com:team/shop]" };
    expect(await found({ ...files, ...config })).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("without a remote, a path is followed if it is here, and is no finding if not", async () => {
    expect(await found(withArgo({ ".git/config": "", "apps/a.yaml": BAD }))).toEqual(["invalid-name apps/a.yaml"]);
    expect(await found(withArgo({ ".git/config": "" }))).toEqual([]);
    expect(await unchecked(withArgo({ ".git/config": "" }))).toEqual(["unknown-deployment"]);
  });

  const secret =
    'resource "kubernetes_secret_v1" "db" {\n  metadata {\n    name = "db"\n    namespace = "shop"\n  }\n  data = { password = "x" }\n}\n';
  const reader = (key: string) =>
    deployment(`env: [{ name: A, valueFrom: { secretKeyRef: { name: db, key: ${key} } } }]`);

  test.each([
    ["HEAD", "pass", ["missing-key apps/web.yaml"]],
    ["HEAD", "password", []],
    ["v1.2.0", "pass", []],
  ])("at %s, the key %s is held against Terraform's Secret", async (revision, key, expected) => {
    const files = { "secret.tf": secret, "apps/web.yaml": reader(key) };
    expect(await found(withArgo(files, application("shop", "apps", { revision })))).toEqual(expected);
  });

  test("objects for another cluster do not meet Terraform's", async () => {
    const app = application("shop", "apps").replace("kubernetes.default.svc", "other.example.com");
    expect(await found(withArgo({ "secret.tf": secret, "apps/web.yaml": reader("pass") }, app))).toEqual([]);
  });

  test("a path that another revision may have is no finding", async () => {
    const files = withArgo({}, application("shop", "gone", { revision: "v1.2.0" }));
    expect([await found(files), await unchecked(files)]).toEqual([[], ["other-revision"]]);
  });
});

describe("a folder", () => {
  const files = { "apps/a.yaml": configMap("a"), "apps/deep/b.yml": configMap("b"), "apps/values.yaml": "size: 1\n" };

  test.each([
    ["", ["a"]],
    ["directory: { recurse: true }", ["a", "b"]],
    ["directory: { recurse: true, exclude: 'a.*' }", ["b"]],
    ["directory: { recurse: true, include: '{*.yml,c.yaml}' }", ["b"]],
  ])("with %j", async (source, expected) => {
    expect(await names(withArgo(files, application("shop", "apps", { source })), "ConfigMap")).toEqual(expected);
  });

  test("a manifest that does not parse fails the sync", async () => {
    expect(await found(withArgo({ "apps/a.yaml": `${configMap("a")}\t- x: [` }))).toEqual([
      "gitops-build-failure apps/a.yaml",
    ]);
  });

  test("Applications of Applications are followed, and one that deploys itself ends", async () => {
    const tree = {
      "apps/self.yaml": application("shop", "apps"),
      "apps/child.yaml": application("child", "child"),
      "child/a.yaml": BAD,
    };
    expect(await found(withArgo(tree))).toEqual(["invalid-name child/a.yaml"]);
  });

  test.each([["plugin: { name: ytt }"], [""]])("a plugin or Jsonnet is listed (%#)", async (source) => {
    expect(await unchecked(withArgo({ "apps/a.jsonnet": "{}" }, application("shop", "apps", { source })))).toEqual([
      "kustomize-plugin",
    ]);
  });
});

describe("a kustomization", () => {
  const base = {
    "apps/base/kustomization.yaml": "resources: [web.yaml, service.yaml]",
    "apps/base/service.yaml": service("web"),
  };
  const ingress = (port: number) =>
    `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: { name: web }\nspec:\n  defaultBackend:\n    service: { name: web, port: { number: ${port} } }\n`;

  test.each([
    [8000, ["ingress-backend-port apps/prod/ingress.yaml"]],
    [9000, []],
  ])("an overlay's Ingress on port %d meets the base's Service", async (port, expected) => {
    const overlay = {
      "apps/prod/kustomization.yaml": "namePrefix: prod-\nresources: [../base, ingress.yaml]",
      "apps/prod/ingress.yaml": ingress(port),
    };
    const files = withArgo(
      { ...base, ...overlay, "apps/base/web.yaml": deployment() },
      application("shop", "apps/prod"),
    );
    expect(await found(files)).toEqual(expected);
  });

  test("a finding lands in the patch that wrote the field, and a base need not be whole", async () => {
    const patch = (memory: string) => `resources: [../base]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        template:
          spec:
            containers:
              - name: web
                image: web:1
                resources: { limits: { memory: ${memory} } }
`;
    const lint = (memory: string) =>
      lintFiles(
        withArgo(
          { ...base, "apps/base/web.yaml": deployment("", ""), "apps/prod/kustomization.yaml": patch(memory) },
          application("shop", "apps/prod"),
        ),
      );
    expect((await lint("512MB")).findings).toMatchObject([
      { location: { file: "apps/prod/kustomization.yaml", line: 13, column: 48 } },
    ]);
    expect((await lint("512Mi")).findings).toEqual([]);
  });

  test.each([
    ["service", ["gitops-missing-path apps/kustomization.yaml"]],
    ["service.yaml", []],
  ])("the resource %s", async (name, expected) => {
    expect(
      await found(withArgo({ "apps/kustomization.yaml": `resources: [${name}]`, "apps/service.yaml": service("web") })),
    ).toEqual(expected);
  });

  test("the Application's own settings are applied", async () => {
    const source =
      "kustomize: { namePrefix: a-, images: ['registry.example.com/web=other:2'], replicas: [{ name: web, count: 3 }], commonLabels: { team: shop } }";
    const files = withArgo(
      { "apps/kustomization.yaml": "resources: [web.yaml]", "apps/web.yaml": deployment() },
      application("shop", "apps", { source }),
    );
    expect(await rendered(files, "Deployment")).toMatchObject([
      {
        metadata: { name: "a-web" },
        spec: {
          replicas: 3,
          selector: { matchLabels: { team: "shop" } },
          template: { spec: { containers: [{ image: "other:2" }] } },
        },
      },
    ]);
  });

  test("helmCharts are rendered, patched, and their values checked", async () => {
    const kustomization = `helmGlobals: { chartHome: ../charts }
helmCharts: [{ name: web, releaseName: web, valuesInline: { replicaCount: 2, colour: red } }]
nameSuffix: -a
`;
    const files = withArgo({ ...CHART, "apps/kustomization.yaml": kustomization });
    expect(await found(files)).toEqual(["helm-unread-value apps/kustomization.yaml"]);
    expect(await rendered(files, "Deployment")).toMatchObject([{ metadata: { name: "web-a" }, spec: { replicas: 2 } }]);
  });

  test.each([
    ["resources: [https://example.com/base]", "remote-base"],
    ["resources: [../../outside]", "outside-source"],
    ["generators: [plugin.txt]", "kustomize-plugin"],
    ["transformers: [plugin.txt]", "kustomize-plugin"],
  ])("%s is listed, and a patch may be for what it makes", async (field, reason) => {
    const files = withArgo({
      "apps/kustomization.yaml": `${field}\npatches: [{ target: { name: other }, patch: "- { op: remove, path: /a }" }]`,
      "apps/plugin.txt": "apiVersion: example.com/v1\nkind: Plugin\nmetadata: { name: a }",
    });
    expect([await found(files), await unchecked(files)]).toEqual([[], [reason]]);
  });

  test("a cycle is named, and other Applications are still linted", async () => {
    const files = withArgo({
      "more.tf": applied("more.yaml", "more"),
      "more.yaml": application("more", "more"),
      "more/a.yaml": BAD,
      "apps/kustomization.yaml": "resources: [../b]",
      "b/kustomization.yaml": "resources: [../apps]",
    });
    expect(await found(files)).toEqual(["gitops-build-failure b/kustomization.yaml", "invalid-name more/a.yaml"]);
  });
});

describe("a chart", () => {
  const withHelm = (helm: string, files = {}, revision = "HEAD") =>
    withArgo({ ...CHART, ...files }, application("shop", "charts/web", { source: `helm: ${helm}`, revision }));

  test("files, values and parameters win in this order", async () => {
    const files = { "charts/web/prod.yaml": "replicaCount: 2" };
    const replicas = async (helm: string) =>
      (await rendered(withHelm(helm, files), "Deployment")).map(({ spec }) => (spec as { replicas: number }).replicas);
    expect(await replicas("{ valueFiles: [prod.yaml] }")).toEqual([2]);
    expect(await replicas("{ valueFiles: [prod.yaml], values: 'replicaCount: 3' }")).toEqual([3]);
    expect(
      await replicas("{ valuesObject: { replicaCount: 4 }, parameters: [{ name: replicaCount, value: '5' }] }"),
    ).toEqual([5]);
  });

  test.each([
    ["{ valueFiles: [gone.yaml] }", "HEAD", ["gitops-missing-path app.yaml"]],
    ["{ valueFiles: [gone.yaml], ignoreMissingValueFiles: true }", "HEAD", []],
    ["{ valuesObject: { replicas: 3 } }", "HEAD", ["helm-unread-value app.yaml"]],
    ["{ valuesObject: { replicas: 3 } }", "v1.0.0", []],
  ])("%s at %s", async (helm, revision, expected) => {
    expect(await found(withHelm(helm, {}, revision))).toEqual(expected);
  });

  test("a values file may come from another source of the Application", async () => {
    const sources = `sources:
    - { repoURL: "${URL}", path: charts/web, helm: { valueFiles: [$values/env/prod.yaml] } }
    - { repoURL: "${URL}", ref: values }`;
    const files = withArgo(
      { ...CHART, "env/prod.yaml": "replicas: 3" },
      application("shop", "unused", { spec: sources }),
    );
    expect(await found(files)).toEqual(["helm-unread-value env/prod.yaml"]);
  });

  test.each([
    ["replicacount", ["helm-unread-value main.tf"]],
    ["replicaCount", []],
  ])("the argocd provider passes %s", async (key, expected) => {
    const main = `resource "argocd_application" "web" {
  metadata {
    name = "web"
  }
  spec {
    source {
      repo_url = "${URL}"
      path     = "charts/web"
      helm {
        values = yamlencode({ ${key} = 3 })
      }
    }
    destination {
      server    = "https://kubernetes.default.svc"
      namespace = "shop"
    }
  }
}`;
    expect(await found({ ...REMOTE, ...CHART, "main.tf": main })).toEqual(expected);
  });
});

describe("an ApplicationSet", () => {
  const apps = {
    "apps/a/x.yaml": configMap("a"),
    "apps/b/x.yaml": configMap("b"),
    "apps/b/config.json": '{ "team": { "name": "shop" } }',
  };
  const git = (part: string) => `{ git: { repoURL: "${URL}", revision: HEAD, ${part} } }`;
  const folders = git('directories: [{ path: "apps/*" }]');
  const GO = "goTemplate: true";

  test.each([
    [folders, "{{path}}", "", ["a", "b"]],
    [folders, "apps/{{ path[1] }}", "", ["a", "b"]],
    [folders, "{{ .path.path }}", GO, ["a", "b"]],
    [git('directories: [{ path: "apps/*" }, { path: apps/a, exclude: true }]'), "{{path}}", "", ["b"]],
    [
      git('files: [{ path: "apps/**/config.json" }]'),
      '{{ if eq .team.name "shop" }}{{ .path.path }}{{ end }}',
      GO,
      ["b"],
    ],
    ["{ list: { elements: [{ app: A }] } }", "apps/{{ .app | lower }}", GO, ["a"]],
    [
      "{ list: { elements: [{ app: a }, { app: b }] }, selector: { matchLabels: { app: b } } }",
      "apps/{{app}}",
      "",
      ["b"],
    ],
    [`{ matrix: { generators: [{ clusters: {} }, ${folders}] } }`, "{{path}}", "", ["a", "b"]],
    [
      `{ matrix: { generators: [{ list: { elements: [{ top: apps }] } }, ${git('directories: [{ path: "{{top}}/a" }]')}] } }`,
      "{{path}}",
      "",
      ["a"],
    ],
  ])("%s with the path %s", async (generator, path, spec, expected) => {
    expect(
      await names(withArgo(apps, applicationSet(`[${generator}]`, { name: "app", path, spec })), "ConfigMap"),
    ).toEqual(expected);
  });

  test.each([
    ["512MB", ["invalid-quantity apps/api/api.yaml"]],
    ["512Mi", []],
  ])("a folder with the limit %s", async (memory, expected) => {
    const files = {
      "apps/web/web.yaml": deployment(),
      "apps/api/api.yaml": deployment(`resources: { limits: { memory: ${memory} } }`),
    };
    expect(
      await found(
        withArgo(
          files,
          applicationSet(`[${folders}]`, {
            name: "{{path.basename}}",
            path: "{{path}}",
            namespace: "{{path.basename}}",
          }),
        ),
      ),
    ).toEqual(expected);
  });

  test("another generator gives unknowns", async () => {
    const files = withArgo({}, applicationSet("[{ clusters: {} }]", { name: "{{name}}", path: "clusters/{{name}}" }));
    expect([await found(files), await unchecked(files)]).toEqual([[], ["unknown-deployment"]]);
  });
});

describe("across the hand-over", () => {
  const namespace =
    'resource "kubernetes_namespace_v1" "shop" {\n  metadata {\n    name = "shop"\n    labels = { a = "b" }\n  }\n}\n';

  test("Argo CD may adopt a namespace", async () => {
    const own = "apiVersion: v1\nkind: Namespace\nmetadata: { name: shop, labels: { a: c } }";
    expect(await found(withArgo({ "namespace.tf": namespace, "apps/namespace.yaml": own }))).toEqual([]);
  });

  test("Argo CD may adopt a release", async () => {
    const release =
      'resource "helm_release" "web" {\n  name = "shop"\n  namespace = "shop"\n  chart = "./charts/web"\n}\n';
    const app = application("shop", "charts/web", { source: "helm: { valuesObject: { replicaCount: 2 } }" });
    expect(await found(withArgo({ ...CHART, "release.tf": release }, app))).toEqual([]);
  });

  test.each([
    ["edge", ["ingress-cross-namespace ingress.tf"]],
    ["shop", []],
  ])("Terraform's Ingress in %s names a deployed Service", async (own, expected) => {
    const ingress = `resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "${own}"
  }
  spec {
    default_backend {
      service {
        name = "web"
        port {
          number = 9000
        }
      }
    }
  }
}`;
    expect(
      await found(withArgo({ "ingress.tf": ingress, "apps/web.yaml": `${deployment()}---\n${service("web")}` })),
    ).toEqual(expected);
  });
});

describe("an ApplicationSet that Terraform fills in", () => {
  const filled = (set: string, variable: string) => ({
    ...REMOTE,
    "main.tf": `${variable}\nresource "kubectl_manifest" "a" {\n  yaml_body = templatefile("set.yaml", { it = var.it })\n}\n`,
    "set.yaml": set,
  });

  test("keeps an element whose label is not known", async () => {
    const generators = '[{ list: { elements: [{ env: "${it}" }] }, selector: { matchLabels: { env: dev } } }]';
    const files = filled(applicationSet(generators, { name: "a", path: "apps" }), 'variable "it" {}');
    expect(await found({ ...files, "apps/a.yaml": configMap("Bad") })).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("shows no secret in a key", async () => {
    const set = applicationSet('[{ list: { elements: [{ k: "${it}" }] } }]', { name: "a", path: "apps" }).replace(
      "path: 'apps'",
      "path: apps, kustomize: { commonAnnotations: { '{{k}}': a } }",
    );
    const files = {
      ...filled(set, 'variable "it" { sensitive = true }'),
      "terraform.tfvars": 'it = "zq7"',
      "apps/kustomization.yaml": "resources: [a.yaml]",
      "apps/a.yaml": configMap("a"),
    };
    expect(JSON.stringify(await rendered(files, "ConfigMap"))).not.toContain("zq7");
  });
});
