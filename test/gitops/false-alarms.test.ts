import { describe, expect, test } from "vitest";
import { globMatcher } from "../../src/gitops/argo/glob.js";
import { render } from "../../src/index.js";
import { lintFiles, project } from "../support/lint.js";
import {
  application,
  applicationSet,
  CHART,
  configMap,
  deployment,
  fluxKustomization,
  found,
  REMOTE,
  rendered,
  unchecked,
  URL,
  withArgo,
  withFlux,
} from "./support.js";

const byHand = (files: Record<string, string>) => ({ ...REMOTE, "main.tf": "", ...files });
const BAD = configMap("Bad");

describe("what nobody applies as it is written", () => {
  test.each([
    "docs/app.yaml",
    "test/app.yaml",
    "a/testdata/app.yaml",
    "a/examples/app.yaml",
    "roles/a/templates/app.yaml",
    "{{cookiecutter.name}}/app.yaml",
    "app.example.yaml",
  ])("%s is no start", async (file) => {
    expect(await found(byHand({ [file]: application("shop", "gone") }))).toEqual([]);
  });

  test.each(["clusters/test/app.yaml", "apps/docs/app.yaml"])("%s is one", async (file) => {
    expect(await found(byHand({ [file]: application("shop", "gone") }))).toEqual([`gitops-missing-path ${file}`]);
  });

  test.each(["<NAME>", "<name>", "__NAME__", "$NAME", "APP_NAME", "@NAME@", "%NAME%", "#{name}#"])(
    "%s is a placeholder",
    async (word) => {
      expect(await found(byHand({ "app.yaml": application(`a-${word}`, `apps/${word}`) }))).toEqual([]);
    },
  );

  test("what a template deploys may have placeholders too", async () => {
    const apps = { "apps/a.yaml": configMap("a-<CLUSTER>") };
    expect(await found(byHand({ ...apps, "app.yaml": application("a-<CLUSTER>", "apps") }))).toEqual([]);
    expect(await found(byHand({ ...apps, "app.yaml": application("a", "apps") }))).toEqual([
      "invalid-name apps/a.yaml",
    ]);
  });

  test.each(["%{ if a ~}", "{% if a %}", "{{- if .a }}", "<ANNOTATIONS>"])("a file with %s is listed", async (line) => {
    const files = byHand({
      "values/kustomization.yaml": "resources: [sync.yaml]\n",
      "values/sync.yaml": fluxKustomization("apps", "./apps", `wait: true\n${line}\n  force: true`),
    });
    expect(await found(files)).toEqual([]);
    expect(await unchecked(files)).toContain("unknown-build");
  });

  test("a Flux Kustomization that is commented out is no start", async () => {
    const files = withFlux({
      "apps/kustomization.yaml": "resources: []\n",
      "apps/web/ks.yaml": fluxKustomization("web", "./apps/web/app", ""),
      "apps/web/app/a.yaml": configMap("a"),
    });
    expect(await found(files)).toEqual([]);
    expect(await unchecked(files)).toContain("unreached-yaml");
  });

  test("a start that reads another branch may have other folders there", async () => {
    const files = byHand({ "app.yaml": application("shop", "rendered", { revision: "env/prod" }) });
    expect(await found(files)).toEqual([]);
    expect(await unchecked(files)).toEqual(["other-revision"]);
  });

  test("a start fills in the variables of its own patches", async () => {
    const patch = "- {op: add, path: /data/b, value: '${NAME}'}";
    const spec = `targetNamespace: shop
  postBuild: { substitute: { NAME: prod } }
  patches: [{ target: { kind: ConfigMap }, patch: "${patch}" }]`;
    const files = byHand({ "start.yaml": fluxKustomization("apps", "./apps", spec), "apps/a.yaml": configMap("a") });
    expect(await rendered(files, "ConfigMap")).toMatchObject([{ data: { b: "prod" } }]);
  });
});

describe("files that come later", () => {
  test("a person has those that git ignores, and the bootstrap writes its own", async () => {
    const start = { "boot/app.yaml": application("shop", "apps"), "apps/a.yaml": configMap("a") };
    const generator = "resources: [app.yaml]\nsecretGenerator: [{ name: a, envs: [a.env] }]\n";
    expect(await found(byHand({ ...start, ".gitignore": "*.env\n", "boot/kustomization.yaml": generator }))).toEqual(
      [],
    );
    expect(
      await found(byHand({ ...start, "boot/kustomization.yaml": "resources: [app.yaml, flux-system]\n" })),
    ).toEqual([]);
  });

  test.each([
    ["apps/a.yaml", []],
    ["other/a.yaml", ["gitops-missing-path clusters/prod/apps.yaml"]],
  ])("Terraform commits %s", async (file, findings) => {
    const commit = `resource "github_repository_file" "a" {\n  file = "${file}"\n}\n`;
    expect(await found(withFlux({ "commit.tf": commit }))).toEqual(findings);
  });
});

describe("a part of an object", () => {
  const part = (replicas: string) =>
    `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: coredns }\nspec: { replicas: ${replicas} }\n`;

  test("lacks nothing under a server-side apply", async () => {
    const app = application("shop", "apps", { spec: "syncPolicy: { syncOptions: [ServerSideApply=true] }" });
    expect(await found(withFlux({ "apps/a.yaml": part("3") }))).toEqual([]);
    expect(await found(withArgo({ "apps/a.yaml": part("3") }, app))).toEqual([]);
    expect(await found(withArgo({ "apps/a.yaml": part("3") }))).toContain("manifest-schema apps/a.yaml");
  });

  test("is checked as far as it is written", async () => {
    expect(await found(withFlux({ "apps/a.yaml": part("three") }))).toEqual(["manifest-schema apps/a.yaml"]);
  });

  test("is not a workload that only lacks its selector", async () => {
    const workload = deployment().replace(/ {2}selector:\n.*\n/, "");
    expect(await found(withFlux({ "apps/a.yaml": workload }))).toEqual(["selector-mismatch apps/a.yaml"]);
  });
});

describe("Argo CD", () => {
  test("takes a kustomization before a chart", async () => {
    const files = {
      "apps/Chart.yaml": "name: a\n",
      "apps/kustomization.yaml": "resources: [a.yaml]\n",
      "apps/a.yaml": BAD,
    };
    expect(await found(withArgo(files))).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("a plugin that no Application names may fill in a variable", async () => {
    expect(await found(withArgo({ "apps/a.yaml": configMap("a-${STAGE}") }))).toEqual([]);
  });

  test("a generator lists the folders of its own revision", async () => {
    const listed = (revision: string) =>
      withArgo(
        { "apps/a/a.yaml": configMap("a") },
        applicationSet(`[{ git: { repoURL: "${URL}", revision: ${revision}, directories: [{ path: "apps/*" }] } }]`, {
          name: "{{path.basename}}",
          path: "{{path}}/prod",
        }),
      );
    expect(await found(listed("release"))).toEqual([]);
    expect(await found(listed("HEAD"))).toEqual(["gitops-missing-path app.yaml"]);
  });

  test("the vault plugin fills in short placeholders under its annotation", async () => {
    const secret = `apiVersion: v1
kind: Secret
metadata: { name: a, annotations: { avp.kubernetes.io/path: a/b } }
data: { password: <password | base64encode> }
`;
    expect(await found(withArgo({ "apps/a.yaml": secret }))).toEqual([]);
  });

  test("the clusters of two selectors do not meet", async () => {
    const generators = ["a", "b"].map(
      (name) => `{ clusters: { selector: { matchLabels: { env: ${name} } }, values: { env: ${name} } } }`,
    );
    const set = applicationSet(`[${generators.join(", ")}]`, { name: "{{values.env}}", path: "{{values.env}}" });
    const files = { "a/a.yaml": configMap("a"), "b/a.yaml": configMap("a", "a: c") };
    expect(await found(withArgo(files, set.replace("https://kubernetes.default.svc", "'{{server}}'")))).toEqual([]);
  });

  test.each([
    ["{a,b/*}.yaml", "b/c/d.yaml", true, true],
    ["a/*.yaml", "a/b/c.yaml", false, false],
    ["a/**/c.y?ml", "a/c.yaml", false, true],
    ["[!a].(b)", "c.(b)", false, true],
    [`${"*a".repeat(30)}b`, "a".repeat(100), true, false],
  ])("the pattern %s on %s", (glob, name, starTakesSlash, matches) => {
    expect(globMatcher(glob, starTakesSlash)(name)).toBe(matches);
  });
});

describe("Flux", () => {
  test("brings back a part of an ignored folder", async () => {
    const files = {
      ".sourceignore": "/*\n!/clusters/prod\n!/apps/kept\n",
      "apps/kept/a.yaml": BAD,
      "apps/b.yaml": "a: b",
    };
    expect(await found(withFlux(files))).toEqual(["invalid-name apps/kept/a.yaml"]);
  });

  test("a suspended Kustomization overwrites nothing", async () => {
    const files = {
      "apps/a.yaml": configMap("a"),
      "other/a.yaml": configMap("a", "a: c"),
      "clusters/prod/other.yaml": fluxKustomization("other", "./other"),
    };
    expect(await found(withFlux(files, "targetNamespace: shop\n  suspend: true"))).toEqual([]);
  });
});

describe("secrets stay hidden", () => {
  const SECRET = "Zq9XhiddenY7";
  const generator = (settings: string) => `secretGenerator:\n- name: a\n  ${settings}\n`;
  const secret = (data: string) =>
    `apiVersion: v1\nkind: Secret\nmetadata: { name: a, namespace: flux-system }\nstringData:\n  ${data}\n`;
  const built = (kustomization: string, more = {}) => withArgo({ "apps/kustomization.yaml": kustomization, ...more });

  test.each(
    Object.entries({
      "a key twice": built(generator(`literals:\n  - a=b\n  - a=${SECRET}`)),
      "a literal without a key": built(generator(`literals:\n  - ${SECRET}`)),
      "a misspelt field": built(generator(`literal: [a=${SECRET}]`)),
      "a key twice in an env file": built(generator("envs: [db.txt]"), { "apps/db.txt": `A=b\nA=${SECRET}\n` }),
      "a value of several lines": built(generator("envs: [.env]"), { "apps/.env": `A=-----\n${SECRET}+/x==\n` }),
      "an env file as a resource": built("resources: [.env]\n", { "apps/.env": `A=${SECRET}\n` }),
      "a patch that fails": built(
        `resources: [a.yaml]\npatches:\n- target: { kind: Secret }\n  patch: |\n    - { op: add, path: /data/a/b, value: ${SECRET} }\n`,
        { "apps/a.yaml": secret("a: b") },
      ),
      "git's config": built("configMapGenerator: [{ name: a, files: [../.git/config] }]\n", {
        ".git/config": `${REMOTE[".git/config"]}# ${SECRET}\n`,
      }),
      "a map in a variable": withFlux(
        { "clusters/prod/a.yaml": secret(`A: '{"${SECRET}": 1}'`), "apps/a.yaml": deployment("resources: ${A}") },
        "targetNamespace: shop\n  postBuild: { substituteFrom: [{ kind: Secret, name: a }] }",
      ),
    }),
  )("%s", async (_, files) => {
    expect(JSON.stringify([await lintFiles(files), await render(project(files))])).not.toContain(SECRET);
  });
});

test.each([
  ["annotations: { other: a }", ["overwritten-object apps/a.yaml"]],
  ["annotations: { kustomize.toolkit.fluxcd.io/reconcile: enabled }", ["overwritten-object apps/a.yaml"]],
  ["annotations: { kustomize.toolkit.fluxcd.io/ssa: IfNotPresent }", []],
  ["labels: { kustomize.toolkit.fluxcd.io/reconcile: disabled }", []],
])("Flux and Terraform both set a field of an object with %s", async (told, expected) => {
  const files = withFlux({
    "apps/a.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  ${told}\ndata: { mode: live }\n`,
    "own.tf": `resource "kubernetes_config_map_v1" "a" {
      metadata {
        name      = "a"
        namespace = "shop"
      }
      data = { mode = "test" }
    }`,
  });
  expect(await found(files)).toEqual(expected);
});

test.each([
  ["clusters: { selector: { matchLabels: { env: '{{env}}' } } }", "", []],
  ["clusters: {}", ", selector: { matchLabels: { env: dev } }", []],
  ["clusters: { values: { env: '{{env}}' } }", "", ["gitops-missing-path app.yaml"]],
])("the folder of an element of a list, with %s%s", async (clusters, selector, expected) => {
  const matrix = `matrix: { generators: [{ list: { elements: [{ env: dev }, { env: prod }] } }, { ${clusters} }] }`;
  const set = applicationSet(`[{ ${matrix}${selector} }]`, { name: "app-{{env}}", path: "apps/{{env}}" });
  expect(await found(withArgo({ "apps/dev/a.yaml": configMap("a") }, set))).toEqual(expected);
});

test.each([
  ["clusters: { selector: { matchLabels: { env: '{{env}}' } } }", []],
  ["clusters: { values: { env: '{{env}}' } }", ["gitops-missing-path app.yaml"]],
])("the values file of an element of a list, with %s", async (clusters, expected) => {
  const set = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: apps, namespace: argocd }
spec:
  generators: [{ matrix: { generators: [{ list: { elements: [{ env: prod }] } }, { ${clusters} }] } }]
  template:
    metadata: { name: "app-{{env}}" }
    spec:
      project: default
      destination: { server: "{{server}}", namespace: shop }
      source: { repoURL: "${URL}", path: charts/web, helm: { valueFiles: ["{{env}}.yaml"] } }
`;
  expect(await found(withArgo(CHART, set))).toEqual(expected);
});

test("a named folder of YAML is linted beside a named folder of Terraform", async () => {
  const files = { ...withArgo({ "apps/a.yaml": BAD }), "other/main.tf": "locals {}\n" };
  const alone = await found(files, { paths: ["apps"] });
  expect([alone.length, await found(files, { paths: ["other", "apps"] })]).toEqual([1, alone]);
});
