import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { SNAPSHOT } from "../../src/engine/roots/tasks.js";
import { openProject } from "../../src/engine/run/project.js";
import { workOnRoots } from "../../src/engine/run/schedule.js";
import { plainOf } from "../../src/engine/snapshot/fields.js";
import { render } from "../../src/index.js";
import { repositoryWith, run, writeFiles } from "../support/command.js";
import { project } from "../support/lint.js";

const root = (password: string) => `variable "namespace" {}
resource "kubernetes_secret_v1" "db" {
  metadata {
    name      = "db"
    namespace = var.namespace
  }
  data = { password = "${password}" }
}
`;

async function snapshotsOf(files: Record<string, string>) {
  const roots = await workOnRoots(openProject(project(files), []), SNAPSHOT, [], {}, {});
  return roots.map(({ value }) => value.result);
}

test("it is plain data, with each object's owner and fields", async () => {
  const [snapshot] = await snapshotsOf({ "a/main.tf": root("one") });
  const [{ fields, owner }] = snapshot.objects;
  expect(structuredClone(snapshot)).toEqual(snapshot);
  expect(plainOf(fields, "text")).toMatchObject({
    kind: "Secret",
    metadata: { name: "db", namespace: "${var.namespace}" },
  });
  expect(owner).toMatchObject({ address: "kubernetes_secret_v1.db", location: { file: "a/main.tf", line: 2 } });
});

test("nothing in it tells two secrets apart", async () => {
  expect(await snapshotsOf({ "main.tf": root("one") })).toEqual(await snapshotsOf({ "main.tf": root("two") }));
});

test("render gives the same on threads and from the cache, and works again only on a root that changed", async () => {
  const cwd = repositoryWith({ "a/main.tf": root("one"), "b/main.tf": root("two"), "c/main.tf": root("three") });
  const resultCache = repositoryWith({});
  const { stdout } = run(cwd, ["render"]);
  for (const flags of [
    ["--jobs", "3"],
    ["--cache-dir", resultCache],
    ["--cache-dir", resultCache],
  ])
    expect(run(cwd, ["render", ...flags]).stdout).toBe(stdout);
  const worked = async () => {
    let roots = 0;
    expect(await render({ cwd, resultCache, onProgress: () => (roots += 1) })).toEqual(await render({ cwd }));
    return roots;
  };
  await worked();
  writeFiles(cwd, { "b/main.tf": root("two").replace('"db"\n', '"other"\n') });
  expect([await worked(), await worked()]).toEqual([1, 0]);
});

test.each(["hunter22", "1234"])("it holds no hash of the secret %s, and keeps other hashes", async (pin) => {
  const snapshots = await snapshotsOf({
    "main.tf": `locals { db = { a = "${pin}" } }
resource "kubernetes_secret_v1" "db" {
  metadata {
    name = "db"
    annotations = {
      one   = sha256(local.db.a)
      all   = substr(sha1(jsonencode(local.db)), 0, 8)
      twice = md5(sha256(local.db.a))
      file  = filesha512("pin.txt")
      open  = md5("open")
    }
  }
  data = local.db
}
resource "helm_release" "web" {
  name   = "web"
  chart  = "./chart"
  values = [yamlencode({ q = "${pin}x" })]
}
`,
    "pin.txt": `${pin}\n`,
    "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "chart/templates/a.yaml":
      "apiVersion: v1\nkind: Secret\nmetadata: { name: a }\ndata:\n  q: {{ .Values.q | b64enc }}\n",
    "chart/templates/b.yaml": `apiVersion: v1
kind: ConfigMap
metadata: { name: b }
data:
  value: a{{ .Values.q | sha256sum }}
  secret: a{{ include (print $.Template.BasePath "/a.yaml") . | sha256sum | trunc 10 }}
`,
  });
  const fields = JSON.stringify(snapshots[0].objects.map(({ fields }) => fields));
  expect(snapshots[0].objects).toHaveLength(3);
  expect(fields.match(/[\da-f]{8,}/g)).toEqual([createHash("md5").update("open").digest("hex")]);
});
