import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { Workspace } from "../../src/engine/workspace/workspace.js";
import { lint, render } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";
import { committed, repositoryWith, run, writeFiles } from "../support/command.js";
import { lintFiles, project } from "../support/lint.js";
import {
  application,
  CHART,
  configMap,
  deployment,
  fluxKustomization,
  found,
  REMOTE,
  unchecked,
  withArgo,
} from "./support.js";

const BAD = configMap("Bad_name");
const byHand = (files: Record<string, string>) => ({ ...REMOTE, "terraform/main.tf": "", ...files });

describe("what nothing reaches", () => {
  test("an Application is a start, and its objects count once", async () => {
    const files = byHand({
      "z/root.yaml": application("root", "all"),
      "all/shop.yaml": application("shop", "apps"),
      "apps/a.yaml": BAD,
    });
    const { findings, summary } = await lintFiles(files);
    expect([findings.map(({ location }) => location.file), summary.objects]).toEqual([["apps/a.yaml"], 3]);
  });

  test("one in a base is followed as its overlay leaves it", async () => {
    const patch =
      "patches: [{ target: { kind: Application }, patch: '- { op: replace, path: /spec/source/path, value: apps }' }]";
    const files = byHand({
      "base/app.yaml": application("shop", "to-be-set"),
      "base/kustomization.yaml": "resources: [app.yaml]",
      "prod/kustomization.yaml": `resources: [../base]\n${patch}`,
      "apps/a.yaml": BAD,
    });
    expect(await found(files)).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("a Flux Kustomization is a start", async () => {
    expect(
      await found(byHand({ "clusters/prod/a.yaml": fluxKustomization("a", "./apps"), "apps/a.yaml": BAD })),
    ).toEqual(["invalid-name apps/a.yaml"]);
  });

  test("placeholders in a start are unknown", async () => {
    expect(await found(byHand({ "app.yaml": application("${NAME}", "apps/${ENV}") }))).toEqual([]);
  });

  test("other YAML is counted, and not linted", async () => {
    const files = withArgo({
      "apps/a.yaml": configMap("a"),
      "loose/a.yaml": BAD,
      "old/kustomization.yaml": "resources: [a.yaml]",
      "old/a.yaml": BAD,
    });
    expect([await found(files), await unchecked(files)]).toEqual([[], ["unreached-yaml", "kustomization"]]);
  });

  test("a repository without Terraform is still refused", async () => {
    const files = { ...REMOTE, "apps/app.yaml": application("shop", "apps") };
    for (const paths of [["."], ["apps"]])
      await expect(lintFiles(files, { paths })).rejects.toThrow("no Terraform files found");
  });
});

describe.each([
  ["Terraform", withArgo({ "apps/a.yaml": BAD, "apps/b.yaml": configMap("Other_name") })],
  [
    "a person",
    byHand({ "app.yaml": application("shop", "apps"), "apps/a.yaml": BAD, "apps/b.yaml": configMap("Other_name") }),
  ],
])("with an Application that %s applies", (_, files) => {
  test("a given file or folder of YAML is linted through it", async () => {
    expect(await found(files, { paths: ["apps/a.yaml"] })).toEqual(["invalid-name apps/a.yaml"]);
    expect(await found(files, { paths: ["apps"] })).toHaveLength(2);
  });

  test("a comment in the YAML suppresses a finding", async () => {
    const own = configMap("Bad_name # tfkubelint-ignore: invalid-name");
    expect(await found({ ...files, "apps/a.yaml": own })).toEqual(["invalid-name apps/b.yaml"]);
  });

  test("the cache sees a new file", () => {
    const cwd = repositoryWith(files);
    const count = () => JSON.parse(run(cwd, ["-f", "json"]).stdout).findings.length;
    expect([count(), count()]).toEqual([2, 2]);
    writeFiles(cwd, { "apps/c.yaml": configMap("Third_name") });
    expect(count()).toBe(3);
  });

  test("--since shows only the new finding, and a baseline accepts the rest", async () => {
    const cwd = committed(files);
    writeFiles(cwd, { "apps/c.yaml": configMap("Third_name") });
    expect((await lint({ cwd, since: "HEAD" })).findings).toMatchObject([{ location: { file: "apps/c.yaml" } }]);
    run(cwd, ["--write-baseline", "accepted.json"]);
    expect(run(cwd, ["--baseline", "accepted.json"]).status).toBe(0);
  });

  test("the editor sees an edit", async () => {
    const cwd = repositoryWith(files);
    const workspace = new Workspace({ cwd }, RULES);
    expect((await workspace.lint()).findings).toHaveLength(2);
    writeFiles(cwd, { "apps/a.yaml": configMap("a") });
    expect(workspace.edited(path.join(cwd, "apps/a.yaml"))).toBe(true);
    expect((await workspace.lint()).findings).toHaveLength(1);
  });
});

test("a fix is written to the YAML", () => {
  const app = application("shop", "charts/web", { source: "helm: { valuesObject: { replicacount: 2 } }" });
  const cwd = repositoryWith(withArgo(CHART, app));
  run(cwd, ["--fix-unsafe"]);
  expect(fs.readFileSync(path.join(cwd, "app.yaml"), "utf8")).toContain("{ replicaCount: 2 }");
});

test("the team's policies hold for deployed objects", async () => {
  const policy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: replicas }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments] }]
  validations: [{ expression: "object.spec.replicas > 1" }]
`;
  const files = withArgo({
    ".tfkubelint.yaml": "policies: [policy.yaml]",
    "policy.yaml": policy,
    "apps/web.yaml": deployment(),
  });
  expect(await found(files)).toEqual(["policy/replicas apps/web.yaml"]);
  expect(await unchecked(files)).toEqual([]);
});

test("a generated Secret stays masked, with its file and its hash", async () => {
  const kustomization =
    "secretGenerator:\n  - { name: Bad_name, envs: [.env], literals: [pin=hunter2-literal] }\nresources: [web.yaml]";
  const files = withArgo({
    "apps/kustomization.yaml": kustomization,
    "apps/.env": "bad key=hunter2-in-file\n",
    "apps/web.yaml": deployment("envFrom: [{ secretRef: { name: Bad_name } }]"),
  });
  const [linted, { objects }] = [await lintFiles(files), await render(project(files))];
  expect(linted.findings.map(({ location }) => location.file)).toEqual(
    expect.arrayContaining(["apps/.env", "apps/kustomization.yaml"]),
  );
  expect(objects).toHaveLength(3);
  expect(JSON.stringify([linted, objects])).not.toMatch(/hunter2|aHVudGVy|Bad_name-\w{10}/);
});

test.each([
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text: string) => `\ufeff${text}`],
  ["no final newline", (text: string) => text.trimEnd()],
])("%s changes no finding", async (_, change) => {
  const kustomization =
    "resources:\n  - a.yaml\nconfigMapGenerator:\n  - name: b\n    envs: [b.env]\npatches:\n  - target: { name: c }\n    patch: |\n      - op: remove\n        path: /data\n";
  const files = byHand({
    "app.yaml": application("shop", "apps"),
    "apps/kustomization.yaml": kustomization,
    "apps/a.yaml": BAD,
    "apps/b.env": "A=1\nB C=2\n",
  });
  const changed = Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, name.startsWith("app") ? change(text) : text]),
  );
  const places = async (some: typeof files) =>
    (await lintFiles(some)).findings.map(({ message, location }) => [message, location.line]);
  expect(await places(files)).toHaveLength(3);
  expect(await places(changed)).toEqual(await places(files));
});
