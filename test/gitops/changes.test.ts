import { describe, expect, test } from "vitest";
import { diff, lint } from "../../src/index.js";
import { changed } from "../changes/support.js";
import { git } from "../support/command.js";
import {
  application,
  applicationSet,
  applied,
  CHART,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  URL,
  withArgo,
  withFlux,
} from "./support.js";

type Files = Record<string, string>;

function repository(before: Files, after: Files) {
  const tracked = (files: Files) =>
    Object.fromEntries(Object.entries(files).filter(([name]) => name !== ".git/config"));
  const cwd = changed(tracked(before), tracked(after));
  git(cwd, "remote", "add", "origin", URL);
  return cwd;
}

async function compared(before: Files, after: Files) {
  const result = await diff({ cwd: repository(before, after), confirmSyntaxErrors: false });
  expect(result.errors).toEqual([]);
  return {
    result,
    changes: result.changes.map(
      ({ action, kind, name, isCertain }) => `${isCertain ? "" : "perhaps "}${action} ${kind} ${name}`,
    ),
    findings: result.findings.map(({ level, rule, location }) => `${level} ${rule} ${location.file}`),
    notCompared: result.notCompared.map(({ message }) => message),
  };
}

const claim = ({ name = "data", storageClass = "fast", annotation = "" } = {}) =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: ${name}\n  annotations: { ${annotation} }\nspec:\n  storageClassName: ${storageClass}\n  accessModes: [ReadWriteOnce]\n  resources: { requests: { storage: 1Gi } }\n`;
const listing = (...files: string[]) => ({ "apps/kustomization.yaml": `resources: [${files.join()}]\n` });
const PRUNING = application("shop", "apps", { spec: "syncPolicy: { automated: { prune: true } }" });
const OTHER = { "apps/other.yaml": configMap("other") };
const withoutPruning = (files: Files) => ({
  ...files,
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps").replace("prune: true", "prune: false"),
});

describe("an object that leaves the files", () => {
  const kept = (annotation: string) => claim({ annotation });
  test.each([
    ["Flux prunes", withFlux, claim(), "delete"],
    ["Flux does not prune", (files: Files) => withoutPruning(withFlux(files)), claim(), "leave"],
    ["it opts out with Flux", withFlux, kept("kustomize.toolkit.fluxcd.io/prune: disabled"), "leave"],
    ["Argo CD prunes", (files: Files) => withArgo(files, PRUNING), claim(), "delete"],
    ["Argo CD does not prune", (files: Files) => withArgo(files), claim(), "leave"],
    [
      "it opts out with Argo CD",
      (files: Files) => withArgo(files, PRUNING),
      kept("argocd.argoproj.io/sync-options: Prune=false"),
      "leave",
    ],
  ])("%s", async (_, setUp, text, action) => {
    const { changes, findings } = await compared(setUp({ ...OTHER, "apps/data.yaml": text }), setUp(OTHER));
    expect(changes).toEqual([`${action} PersistentVolumeClaim data`]);
    expect(findings).toEqual([]);
  });

  test("a claim whose file stays, and is no longer listed, is data loss", async () => {
    const files = { ...OTHER, "apps/data.yaml": claim() };
    const { findings } = await compared(
      withFlux({ ...files, ...listing("other.yaml", "data.yaml") }),
      withFlux({ ...files, ...listing("other.yaml") }),
    );
    expect(findings).toEqual(["error data-loss clusters/prod/apps.yaml"]);
  });

  test("nothing is called deleted where the build fails now", async () => {
    const files = { ...OTHER, "apps/data.yaml": claim() };
    const { changes, notCompared } = await compared(
      withFlux({ ...files, ...listing("data.yaml") }),
      withFlux({ ...files, ...listing("data.yaml", "missing.yaml") }),
    );
    expect(changes).toEqual([]);
    expect(notCompared).toContain("Kustomization/flux-system/apps is not compared: its files do not build");
  });
});

describe("an owner that is deleted", () => {
  const data = { "apps/data.yaml": claim() };
  test.each([
    ["", "delete"],
    ["deletionPolicy: Orphan", "leave"],
  ])("a Flux Kustomization with %j", async (spec, action) => {
    const rest = { "clusters/prod/other.yaml": configMap("other\n  namespace: shop") };
    const before = withFlux({ ...data, ...rest }, `targetNamespace: shop\n  ${spec}`);
    const { changes } = await compared(before, { "main.tf": before["main.tf"], ...rest });
    expect(changes.sort()).toEqual(["delete Kustomization apps", `${action} PersistentVolumeClaim data`]);
  });

  test.each([
    ["[resources-finalizer.argocd.argoproj.io]", "delete"],
    ["[]", "leave"],
  ])("an Application with the finalizers %s", async (finalizers, action) => {
    const app = PRUNING.replace("metadata:", `metadata:\n  finalizers: ${finalizers}`);
    const { changes } = await compared(withArgo(data, app), { "main.tf": 'variable "unused" {}\n' });
    expect(changes).toEqual(["delete Application shop", `${action} PersistentVolumeClaim data`]);
  });

  test.each([
    ["", "delete"],
    ["syncPolicy: { preserveResourcesOnDeletion: true }", "leave"],
  ])("an Application that leaves a set with %j", async (spec, action) => {
    const set = applicationSet(`[{ git: { repoURL: "${URL}", directories: [{ path: "apps/*" }] } }]`, {
      name: "{{path.basename}}",
      path: "{{path}}",
      spec,
    });
    const stays = { "apps/web/other.yaml": configMap("other") };
    const { changes } = await compared(withArgo({ ...stays, "apps/db/data.yaml": claim() }, set), withArgo(stays, set));
    expect(changes).toEqual([`${action} PersistentVolumeClaim data`]);
  });
});

describe("a field that cannot change", () => {
  const [fast, slow] = [{ "apps/data.yaml": claim() }, { "apps/data.yaml": claim({ storageClass: "slow" }) }];

  test("stops the controller", async () => {
    const { findings, result } = await compared(withArgo(fast), withArgo(slow));
    expect(findings).toEqual(["error immutable-field apps/data.yaml"]);
    expect(result.findings[0]?.message).toContain("so Argo CD cannot apply it");
  });

  test("loses data where Flux forces it", async () => {
    const { findings, changes } = await compared(withFlux(fast, "force: true"), withFlux(slow, "force: true"));
    expect(changes).toEqual(["replace PersistentVolumeClaim data"]);
    expect(findings).toEqual(["error data-loss apps/data.yaml"]);
  });

  test("is no finding where it is not known whether Flux forces it", async () => {
    const at = (files: Files) => ({
      ...withFlux(files),
      "clusters/prod/apps.yaml": configMap("other"),
      "apps.yaml": fluxKustomization("apps", "./apps", "force: ${force}"),
      "apps.tf": `variable "force" {}
resource "kubectl_manifest" "apps" {
  yaml_body = templatefile("apps.yaml", { force = var.force })
}
`,
    });
    expect(await compared(at(fast), at(slow))).toMatchObject({
      changes: ["perhaps replace PersistentVolumeClaim data"],
      findings: [],
    });
  });

  test("is no finding where Flux leaves the object alone", async () => {
    const annotation = "kustomize.toolkit.fluxcd.io/ssa: IfNotPresent";
    const at = (storageClass: string) => withFlux({ "apps/data.yaml": claim({ annotation, storageClass }) });
    expect(await compared(at("fast"), at("slow"))).toMatchObject({
      changes: ["skip PersistentVolumeClaim data"],
      findings: [],
    });
  });

  test("is not compared where the source is pinned to a tag", async () => {
    const app = application("shop", "apps", { revision: "v1.0.0" });
    const { findings, changes, notCompared } = await compared(withArgo(fast, app), withArgo(slow, app));
    expect([findings, changes]).toEqual([[], []]);
    expect(notCompared.join()).toContain("another revision");
  });

  test("is found under --since, and where the first Application is applied by hand", async () => {
    const byHand = (files: Files) => ({ ...withArgo(files), "main.tf": 'variable "unused" {}\n' });
    for (const setUp of [withFlux, byHand]) {
      const { findings } = await lint({ cwd: repository(setUp(fast), setUp(slow)), since: "HEAD" });
      expect(findings.map(({ rule }) => rule)).toEqual(["immutable-field"]);
    }
  });
});

test("a claim with a new name is data loss only where the old one is pruned", async () => {
  const [before, after] = [{ "apps/data.yaml": claim() }, { "apps/data.yaml": claim({ name: "db" }) }];
  expect((await compared(withFlux(before), withFlux(after))).findings).toEqual(["error data-loss apps/data.yaml"]);
  expect(await compared(withArgo(before), withArgo(after))).toMatchObject({
    changes: ["leave PersistentVolumeClaim data", "add PersistentVolumeClaim db"],
    findings: [],
  });
});

describe("a new owner", () => {
  const data = { "apps/data.yaml": claim() };
  const renamed = (files: Files) => ({
    ...files,
    "clusters/prod/apps.yaml": files["clusters/prod/apps.yaml"]?.replace("name: apps", "name: shop") ?? "",
  });

  test("a Kustomization that prunes and gets a new name may take its claim with it", async () => {
    const { findings } = await compared(withFlux(data), renamed(withFlux(data)));
    expect(findings).toEqual(["warning owner-change clusters/prod/apps.yaml"]);
  });

  test("one that does not prune may get a new name", async () => {
    const before = withoutPruning(withFlux(data));
    expect((await compared(before, renamed(before))).findings).toEqual([]);
  });

  test.each([
    ["", ["warning owner-change app.yaml"]],
    ["removed {\n  from = kubectl_manifest.data\n  lifecycle { destroy = false }\n}\n", []],
  ])("Terraform hands a claim to Argo CD with %j", async (removed, findings) => {
    const text = claim().replace("metadata:", "metadata:\n  namespace: shop");
    const before = withArgo({
      ...OTHER,
      "data.yaml": text,
      "main.tf": applied("app.yaml") + applied("data.yaml", "data"),
    });
    const after = withArgo({ ...OTHER, "apps/data.yaml": text, "main.tf": applied("app.yaml") + removed });
    expect((await compared(before, after)).findings).toEqual(findings);
  });
});

describe("a HelmRelease", () => {
  const at = (spec: string, files: Files = {}, chart?: string) =>
    withFlux({
      ...CHART,
      "charts/web/templates/data.yaml": `{{ if not .Values.off }}\n${claim()}{{ end }}\n`,
      "apps/web.yaml": helmRelease(spec, chart),
      ...files,
    });

  test("values that drop a claim, and a new release name, are data loss", async () => {
    for (const spec of ["values: { off: true }", "releaseName: shop"])
      expect((await compared(at(""), at(spec))).findings).toEqual(["error data-loss apps/web.yaml"]);
  });

  test("an edit to a chart in git arrives only with a new version, or by revision", async () => {
    const edit = { "charts/web/templates/web.yaml": deployment("", "image: registry.example.com/web:2") };
    const byRevision =
      "chart: ./charts/web, reconcileStrategy: Revision, sourceRef: { kind: GitRepository, name: flux-system, namespace: flux-system }";
    expect((await compared(at(""), at("", edit))).findings).toEqual([
      "warning change-not-applied charts/web/templates/web.yaml",
    ]);
    expect(await compared(at("", {}, byRevision), at("", edit, byRevision))).toMatchObject({
      changes: ["update Deployment web"],
      findings: [],
    });
  });

  test("a new version of a chart that is not at hand is not compared", async () => {
    const remote = (version: string) =>
      at("", {}, `chart: web, version: ${version}, sourceRef: { kind: HelmRepository, name: charts }`);
    const { changes, notCompared } = await compared(remote("1.0.0"), remote("2.0.0"));
    expect(changes).toEqual(["update HelmRelease web"]);
    expect(notCompared).toContain("HelmRelease/shop/web is not compared: its chart is not at hand");
    const { findings } = await lint({ cwd: repository(remote("1.0.0"), remote("2.0.0")), since: "HEAD" });
    expect(findings.map(({ rule, location }) => `${rule} ${location.file}`)).toContain(
      "unchecked-change apps/web.yaml",
    );
  });
});

test("--since notes a release that is not checked when only a secret in its values has changed", async () => {
  const side = (password: string) =>
    withFlux({
      "apps/web.yaml": helmRelease(
        "valuesFrom: [{ kind: ConfigMap, name: values }]",
        "chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts }",
      ),
      "apps/values.yaml": configMap("values", `values.yaml: "password: ${password}"`),
    });
  const { findings } = await lint({ cwd: repository(side("hunter-one"), side("hunter-two")), since: "HEAD" });
  expect(findings.map(({ rule, location }) => `${rule} ${location.file}`)).toEqual(["unchecked-change apps/web.yaml"]);
});

test("--since notes a custom resource without a schema only if it has changed itself", async () => {
  const widget = (name: string, size: number) => ({
    [`apps/${name}.yaml`]: `apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: ${name} }\nspec: { size: ${size} }\n`,
  });
  const before = withFlux({ ...widget("a", 1), ...widget("b", 1) });
  const after = withFlux({ ...widget("a", 1), ...widget("b", 2) }, "targetNamespace: shop\n  wait: true");
  const { findings } = await lint({ cwd: repository(before, after), since: "HEAD" });
  expect(findings.map(({ level, rule, location }) => `${level} ${rule} ${location.file}`)).toEqual([
    "note unchecked-change apps/b.yaml",
  ]);
});

describe("settings", () => {
  const web = { "apps/web.yaml": deployment("envFrom: [{ configMapRef: { name: settings } }]") };

  test("a plain ConfigMap restarts no pod", async () => {
    const at = (data: string) => withFlux({ ...web, "apps/settings.yaml": configMap("settings", data) });
    expect((await compared(at("a: b"), at("a: c"))).findings).toEqual(["note pods-not-restarted apps/settings.yaml"]);
  });

  test("a generated one does, and a generated Secret shows neither of its values", async () => {
    const at = (text: string) =>
      withFlux({
        ...web,
        "apps/db.env": `DSN=${text}-hunter2\n`,
        "apps/kustomization.yaml": `resources: [web.yaml]\nconfigMapGenerator: [{ name: settings, literals: [a=${text}] }]\nsecretGenerator: [{ name: db, envs: [db.env] }]\n`,
      });
    const { findings, changes, result } = await compared(at("first"), at("second"));
    expect(findings).toEqual([]);
    expect(changes).toContain("update Deployment web");
    expect(JSON.stringify(result)).not.toMatch(/hunter2|Zmlyc3Q|c2Vjb25k/);
  });
});
