import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Head } from "../../src/engine/workspace/head.js";
import { Workspace } from "../../src/engine/workspace/workspace.js";
import { disk, lint, overlay } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";
import { archive } from "../helm/support.js";
import { committed, git, repositoryWith, run, writeFiles } from "../support/command.js";
import { changed, claim, diffOf, type Files, manifest, release, settings } from "./support.js";

const NEXT = { version: "1.1.0" };
const pods = (image: string, more = {}) => ({
  metadata: { labels: { app: "a" } },
  spec: { containers: [{ name: "a", image, ...more }] },
});
const job = (image: string, metadata = {}, spec = {}) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name: "job", ...metadata },
  spec: { template: pods(image), ...spec },
});
const claimSpec = (size: string, more = {}) => ({
  accessModes: ["ReadWriteOnce"],
  resources: { requests: { storage: size } },
  ...more,
});
const set = (size: string, inClaim = {}, more = {}) => ({
  apiVersion: "apps/v1",
  kind: "StatefulSet",
  metadata: { name: "db" },
  spec: {
    selector: { matchLabels: { app: "a" } },
    template: pods("a"),
    volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claimSpec(size, inClaim) }],
    ...more,
  },
});
const volumeClaim = (name: string, annotations = {}) => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name, annotations },
  spec: claimSpec("1Gi"),
});
const KEEP = { "helm.sh/resource-policy": "keep" };
const ofRevision = (image: string) => JSON.stringify(job(image, { name: "job-{{ .Release.Revision }}" }));
const counted = (names: string[]) =>
  claim({ name: `${JSON.stringify(names)}[count.index]`, more: `count = ${names.length}` });
const keyed = (names: string[]) => claim({ name: "each.key", more: `for_each = toset(${JSON.stringify(names)})` });
const moved = (from: string, to: string) => `moved {\n  from = ${from}\n  to = ${to}\n}\n`;
const removed = (from: string) => `removed {\n  from = ${from}\n  lifecycle { destroy = false }\n}\n`;
const CLAIM = "kubernetes_persistent_volume_claim_v1";
const called = (name: string, rest = "") => ({
  "main.tf": `module "${name}" { source = "./m" }\n${rest}`,
  "m/main.tf": claim(),
});
const reader = (more: object, annotations = {}) =>
  manifest(
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "web", annotations },
      spec: { selector: { matchLabels: { app: "a" } }, template: pods("a", more) },
    },
    "",
    "web",
  );
const FROM_ALL = { envFrom: [{ configMapRef: { name: "settings" } }] };
const fromKey = (key: string) => ({ env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "settings", key } } }] });
const reading = (pod: string): [Files, Files] => [
  manifest(settings({ a: "1", b: "1" })) + pod,
  manifest(settings({ a: "2", b: "1" })) + pod,
];
const definition = (version = "v1") => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "disks.example.com" },
  spec: {
    group: "example.com",
    scope: "Cluster",
    names: { kind: "Disk", plural: "disks" },
    versions: [
      {
        name: version,
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: "object",
            properties: {
              spec: {
                type: "object",
                properties: { size: { type: "integer", "x-kubernetes-validations": [{ rule: "self >= oldSelf" }] } },
              },
            },
          },
        },
      },
    ],
  },
});
const diskOf = (size: number) =>
  manifest(definition(), "", "kind") +
  manifest({ apiVersion: "example.com/v1", kind: "Disk", metadata: { name: "a" }, spec: { size } });
const withDefinition = (version: string, more = "") => ({
  ...release("", { version, more }),
  "chart/crds/a.yaml": JSON.stringify({
    ...definition(),
    metadata: { name: "disks.example.com", labels: { version } },
  }),
});
const typedSettings = 'resource "kubernetes_config_map_v1" "it" {\n  metadata { name = "settings" }\n}\n';
const other = manifest(settings({}, "other"), "", "other");

const imported = (to: string) => `import {\n  to = ${to}\n  id = "default/app"\n}\n`;
const inJson = (blocks: object) => ({ "main.tf": claim({ label: "new" }), "state.tf.json": JSON.stringify(blocks) });
const countedCall = { ...called("a"), "main.tf": 'module "a" {\n  source = "./m"\n  count = 1\n}\n' };
const unseen = (more = "") =>
  `resource "helm_release" "app" {\n  name = "app"\n  repository = "https://charts.test"\n  chart = "app"\n  ${more}\n}\n`;
const inTwoRoots = (a: string, b: string) => ({ "a/main.tf": other + a, "b/main.tf": claim() + b });
const definedIn = (folder: string, options = {}) => ({
  ...release("", options),
  [`chart/${folder}/a.yaml`]: JSON.stringify(definition()),
});
const hook = (more = {}) => volumeClaim("data", { "helm.sh/hook": "pre-install", ...more });
const sealed = (data: object) => manifest({ ...settings({}), kind: "Secret", immutable: true, ...data });
const inNamespace = (more: string, rest = "") => release(settings(), { more: `namespace = "shop"\n${more}`, rest });
const shop = 'resource "kubernetes_namespace_v1" "shop" {\n  metadata { name = "shop" }\n}\n';
const recreating = (value: string) =>
  release(
    [
      settings({ a: value }),
      { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec: { template: pods("a", FROM_ALL) } },
    ]
      .map((object) => JSON.stringify(object))
      .join("\n---\n"),
    { version: `${value}.0.0`, more: "recreate_pods = true" },
  );

const CASES: [string, Files, Files, string[]][] = [
  ["a claim template grows", release(set("1Gi")), release(set("2Gi"), NEXT), ["error immutable-field"]],
  [
    "a claim template gets a class",
    manifest(set("1Gi")),
    manifest(set("1Gi", { storageClassName: "fast" })),
    ["error immutable-field"],
  ],
  ["a size is spelt otherwise", manifest(set("1Gi")), manifest(set("1024Mi")), []],
  [
    "defaults are written out",
    manifest(set("1Gi")),
    manifest(set("1Gi", { volumeMode: "Filesystem" }, { podManagementPolicy: "OrderedReady" })),
    [],
  ],
  ["a Job's image changes", manifest(job("a:1")), manifest(job("a:2")), ["error immutable-field"]],
  ["the same with force_new", manifest(job("a:1")), manifest(job("a:2"), "force_new = true"), []],
  ["the same, ignored", manifest(job("a:1")), manifest(job("a:2"), 'ignore_fields = ["spec.template"]'), []],
  [
    "a Job that cleans itself up",
    manifest(job("a:1", {}, { ttlSecondsAfterFinished: 9 })),
    manifest(job("a:2", {}, { ttlSecondsAfterFinished: 9 })),
    ["note immutable-field"],
  ],
  [
    "a hook",
    release(job("a:1", { annotations: { "helm.sh/hook": "pre-upgrade" } })),
    release(job("a:2", { annotations: { "helm.sh/hook": "pre-upgrade" } }), NEXT),
    [],
  ],
  ["a Job named by the revision", release(ofRevision("a:1")), release(ofRevision("a:2"), NEXT), []],
  [
    "a Job with a random name",
    manifest(job("a:1", { name: "${random_pet.a.id}" })),
    manifest(job("a:2", { name: "${random_pet.a.id}" })),
    [],
  ],
  ["an image that is not known", manifest(job("a:1")), `variable "a" {}\n${manifest(job("${var.a}"))}`, []],
  ["a rule on oldSelf is broken", diskOf(2), diskOf(1), ["error immutable-field"]],
  ["a rule on oldSelf holds", diskOf(1), diskOf(2), []],
  ["the stored version goes", manifest(definition("v1")), manifest(definition("v2")), ["error immutable-field"]],
  [
    "prevent_destroy stops a replacement",
    claim(),
    claim({ storageClass: "fast", more: "lifecycle { prevent_destroy = true }" }),
    ["error immutable-field"],
  ],

  ["a claim gets another class", claim(), claim({ storageClass: "fast" }), ["error data-loss"]],
  [
    "the same, ignored",
    claim(),
    claim({ storageClass: "fast", more: "lifecycle { ignore_changes = [spec[0].storage_class_name] }" }),
    [],
  ],
  ["a claim shrinks", claim({ size: "2Gi" }), claim(), ["error data-loss"]],
  ["a claim grows", claim(), claim({ size: "2Gi" }), []],
  ["a claim's block is deleted", claim() + other, other, []],
  ["a key of for_each goes", keyed(["a", "b"]), keyed(["b"]), []],
  ["a count shifts", counted(["a", "b"]), counted(["b"]), ["error data-loss"]],
  ["the last of a count goes", counted(["a", "b"]), counted(["a"]), []],
  ["a claim leaves its chart", release(volumeClaim("a")), release("", NEXT), ["error data-loss"]],
  ["a kept claim leaves its chart", release(volumeClaim("a", KEEP)), release("", NEXT), []],
  ["a chart renames its claim", release(volumeClaim("a")), release(volumeClaim("b"), NEXT), ["error data-loss"]],
  [
    "a release gets a new name",
    release(volumeClaim("a")),
    release(volumeClaim("a"), { name: "new" }),
    ["error data-loss"],
  ],
  [
    "a release ignores all changes",
    release(volumeClaim("a")),
    release(volumeClaim("a"), { name: "new", more: "lifecycle { ignore_changes = all }" }),
    [],
  ],
  ["the new chart fails to render", release(volumeClaim("a")), release('{{ fail "no" }}', NEXT), []],

  ["a block is renamed", claim(), claim({ label: "new" }), ["warning missing-moved-block"]],
  [
    "the same, moved twice",
    claim(),
    claim({ label: "new" }) + moved(`${CLAIM}.b`, `${CLAIM}.new`) + moved(`${CLAIM}.data`, `${CLAIM}.b`),
    [],
  ],
  [
    "the same, removed and imported",
    claim(),
    `${claim({ label: "new" }) + removed(`${CLAIM}.data`)}import {\n  to = ${CLAIM}.new\n  id = "default/data"\n}\n`,
    [],
  ],
  ["a call is renamed", called("a"), called("b"), ["warning missing-moved-block"]],
  ["the same, moved", called("a"), called("b", moved("module.a", "module.b")), []],
  ["a block moves into a module", claim(), called("a", moved(`${CLAIM}.data`, `module.a.${CLAIM}.data`)), []],
  ["count becomes for_each", counted(["a"]), keyed(["a"]), ["warning missing-moved-block"]],
  ["the same, moved", counted(["a"]), keyed(["a"]) + moved(`${CLAIM}.data[0]`, `${CLAIM}.data["a"]`), []],
  ["count = 1 is added", claim(), claim({ more: "count = 1" }), []],
  ["the same to a module", called("a"), countedCall, ["warning missing-moved-block"]],
  ["the same, moved", called("a"), { ...countedCall, "moved.tf": moved("module.a", "module.a[0]") }, []],
  ["the same in OpenTofu", called("a"), { ...countedCall, "own.tofu": "" }, []],
  ["a move in JSON", claim(), inJson({ moved: [{ from: `${CLAIM}.data`, to: `${CLAIM}.new` }] }), []],
  [
    "a removal and an import in JSON",
    claim(),
    inJson({
      removed: { from: `${CLAIM}.data`, lifecycle: { destroy: false } },
      import: { to: `${CLAIM}.new`, id: "default/data" },
    }),
    [],
  ],
  [
    "what is only applied gets a new address",
    manifest(settings(), "apply_only = true"),
    manifest(settings(), "apply_only = true", "new"),
    [],
  ],
  [
    "or a new name",
    manifest(volumeClaim("a"), "apply_only = true"),
    manifest(volumeClaim("b"), "apply_only = true"),
    [],
  ],
  [
    "force_new is not known",
    manifest(volumeClaim("a")),
    `variable "force" {}\n${manifest(volumeClaim("a", { a: "b" }), "force_new = var.force")}`,
    [],
  ],
  ["a Secret's data is spelt otherwise", sealed({ stringData: { a: "abc" } }), sealed({ data: { a: "YWJj" } }), []],
  ["or differs", sealed({ data: { a: "YWJj" } }), sealed({ data: { a: "YWJk" } }), ["error immutable-field"]],
  ["a definition moves to crds", definedIn("templates"), definedIn("crds", NEXT), ["error data-loss"]],
  ["a definition leaves crds", definedIn("crds"), definedIn("templates", NEXT), ["warning owner-change"]],
  ["the same, taken over", definedIn("crds"), definedIn("templates", { ...NEXT, more: "take_ownership = true" }), []],
  ["a claim becomes a hook", release(volumeClaim("data")), release(hook(), NEXT), ["error data-loss"]],
  ["a hook becomes a claim", release(hook()), release(volumeClaim("data"), NEXT), ["warning owner-change"]],
  [
    "the same, if it has removed itself",
    release(hook({ "helm.sh/hook-delete-policy": "hook-succeeded" })),
    release(volumeClaim("data"), NEXT),
    [],
  ],
  ["a namespace gets a block", inNamespace("create_namespace = true"), inNamespace("", shop), ["warning owner-change"]],
  [
    "the same, imported",
    inNamespace("create_namespace = true"),
    inNamespace("", shop + imported("kubernetes_namespace_v1.shop")),
    [],
  ],
  ["a release goes to another root", inTwoRoots(unseen(), ""), inTwoRoots("", unseen()), ["warning owner-change"]],
  [
    "the same, let go of",
    inTwoRoots(unseen(), ""),
    inTwoRoots(removed("helm_release.app"), unseen()),
    ["warning owner-change"],
  ],
  [
    "the same, imported too",
    inTwoRoots(unseen(), ""),
    inTwoRoots(removed("helm_release.app"), unseen() + imported("helm_release.app")),
    [],
  ],
  ["Helm restarts the pods", recreating("1"), recreating("2"), []],
  [
    "a release's block is renamed",
    release(settings()),
    release(settings(), { label: "new" }),
    ["warning missing-moved-block"],
  ],

  [
    "a forgotten object enters a chart",
    typedSettings,
    release(settings(), { rest: removed("kubernetes_config_map_v1.it") }),
    ["error owner-change"],
  ],
  [
    "the same with take_ownership",
    typedSettings,
    release(settings(), { more: "take_ownership = true", rest: removed("kubernetes_config_map_v1.it") }),
    [],
  ],
  ["a deleted object enters a chart", typedSettings, release(settings()), ["warning owner-change"]],
  [
    "an object leaves a chart for a resource",
    release(settings()),
    release("", { ...NEXT, rest: typedSettings }),
    ["warning owner-change"],
  ],
  [
    "an object goes to another root",
    { "a/main.tf": typedSettings + other, "b/main.tf": claim() },
    { "a/main.tf": other, "b/main.tf": claim() + typedSettings },
    ["warning owner-change"],
  ],
  [
    "the same between twin roots",
    { "a/main.tf": typedSettings + other, "b/main.tf": other },
    { "a/main.tf": other, "b/main.tf": other + typedSettings },
    [],
  ],

  [
    "a local chart keeps its version",
    release(settings()),
    release(settings({ a: "2" })),
    ["warning change-not-applied"],
  ],
  ["the same with a new version", release(settings()), release(settings({ a: "2" }), NEXT), []],
  [
    "the same with a value that changes by itself",
    release(settings(), { more: "description = timestamp()" }),
    release(settings({ a: "2" }), { more: "description = timestamp()" }),
    [],
  ],
  ["a file in crds changes", withDefinition("1.0.0"), withDefinition("1.1.0"), ["warning change-not-applied"]],
  [
    "the same with skip_crds",
    withDefinition("1.0.0", "skip_crds = true"),
    withDefinition("1.1.0", "skip_crds = true"),
    [],
  ],

  ["pods read all keys", ...reading(reader(FROM_ALL)), ["note pods-not-restarted"]],
  ["pods read the key", ...reading(reader(fromKey("a"))), ["note pods-not-restarted"]],
  ["pods read another key", ...reading(reader(fromKey("b"))), []],
  ["a controller restarts them", ...reading(reader(FROM_ALL, { "reloader.stakater.com/auto": "true" })), []],
];

test.each(CASES)("%s (%#)", async (_, before, after, expected) => {
  const { findings, errors } = await diffOf(before, after);
  expect([errors, findings.map(({ level, rule }) => `${level} ${rule}`)]).toEqual([[], expected]);
});

/** Two versions of a chart, each with its own name for its claim. */
function cacheWithClaims() {
  const chartCache = repositoryWith({});
  fs.mkdirSync(path.join(chartCache, "charts.test"));
  for (const own of ["1.0.0", "2.0.0"]) {
    const files = {
      "app/Chart.yaml": `apiVersion: v2\nname: app\nversion: ${own}\n`,
      "app/templates/a.yaml": JSON.stringify(volumeClaim(`data-${own}`)),
    };
    fs.writeFileSync(path.join(chartCache, `charts.test/app-${own}.tgz`), archive(files));
  }
  return chartCache;
}

test.each([
  ["2.0.0", ["data-loss"]],
  [">= 1.0.0", []],
])("a chart goes from %s to 1.0.0, which names its claim otherwise", async (version, expected) => {
  const chartCache = cacheWithClaims();
  const result = await diffOf(unseen(`version = "${version}"`), unseen('version = "1.0.0"'), { chartCache });
  expect([result.notCompared, result.findings.map(({ rule }) => rule)]).toEqual([[], expected]);
});

test("a chart that its URL names is as certain as one with a version", async () => {
  const chartCache = cacheWithClaims();
  const side = (version: string) =>
    `resource "helm_release" "app" {\n  name = "app"\n  chart = "https://charts.test/app-${version}.tgz"\n}\n`;
  const { findings } = await diffOf(side("1.0.0"), side("2.0.0"), { chartCache });
  expect(findings.map(({ rule }) => rule)).toEqual(["data-loss"]);
});

test("each rule on changes has a case", () => {
  const found = new Set(CASES.flatMap(([, , , expected]) => expected.map((text) => text.split(" ")[1])));
  expect([...found].sort()).toEqual(RULES.filter(({ isOnChanges }) => isOnChanges).map(({ id }) => id));
});

test("a comment silences it under --since, and is not unused in a plain run", async () => {
  const next = claim({ storageClass: "fast" });
  const rulesOf = async (cwd: string, since?: string) => (await lint({ cwd, since })).findings.map(({ rule }) => rule);
  const [plain, commented] = [
    changed(claim(), next),
    changed(claim(), `# tfkubelint-ignore: data-loss -- it is empty\n${next}`),
  ];
  expect([await rulesOf(plain, "HEAD"), await rulesOf(plain)]).toEqual([["data-loss"], []]);
  expect([await rulesOf(commented, "HEAD"), await rulesOf(commented)]).toEqual([[], []]);
});

test.each<[Files, Files, string]>([
  [claim(), claim({ label: "new" }), `from = ${CLAIM}.data\n  to   = ${CLAIM}.new`],
  [called("a"), called("b"), "from = module.a\n  to   = module.b"],
  [called("a"), countedCall, "from = module.a\n  to   = module.a[0]"],
])("the fix writes the moved block (%#)", (before, after, text) => {
  const cwd = changed(before, after);
  expect(run(cwd, ["--since", "HEAD", "--fix-unsafe"], { PATH: process.env.PATH }).status).toBe(0);
  expect(fs.readFileSync(path.join(cwd, "main.tf"), "utf8")).toContain(text);
});

test("an editor compares unsaved text with HEAD, until it is committed", async () => {
  const cwd = fs.realpathSync(committed({ "main.tf": claim() }));
  const [file, buffers] = [path.join(cwd, "main.tf"), new Map<string, string>()];
  const workspace = new Workspace({ cwd, fileSystem: overlay(buffers, disk) }, RULES, true, new Head(cwd));
  const found = async () => (await workspace.lint()).findings.map(({ rule }) => rule);
  expect(await found()).toEqual([]);
  buffers.set(file, claim({ storageClass: "fast" }));
  workspace.edited(file);
  expect(await found()).toEqual(["data-loss"]);
  writeFiles(cwd, { "main.tf": claim({ storageClass: "fast" }) });
  git(cwd, "commit", "-am", "second");
  expect([workspace.pollOutside(), await found()]).toEqual([true, []]);
});

test.each(['environments: ["env/{common,ENV}.tfvars"]', "var-files: [env/common.tfvars]"])(
  "with %s, an editor reads HEAD without a variable file that is new",
  async (config) => {
    const cwd = fs.realpathSync(
      committed({
        ".tfkubelint.yaml": config,
        "main.tf": `variable "tier" {}\nvariable "class" { default = "standard" }\n${claim({ storageClass: "${var.class}" })}`,
        "terraform.tfvars": 'class = "standard"\n',
        "env/prod.tfvars": 'tier = "gold"\n',
      }),
    );
    writeFiles(cwd, { "env/common.tfvars": 'class = "fast"\n' });
    const { findings } = await new Workspace({ cwd }, RULES, true, new Head(cwd)).lint();
    expect(findings.map(({ rule }) => rule)).toEqual(["data-loss"]);
  },
);
