import fs from "node:fs";
import path from "node:path";
import { diff, type LintOptions } from "../../src/index.js";
import { committed, writeFiles } from "../support/command.js";

export type Files = Record<string, string> | string;

const filesOf = (files: Files) => (typeof files === "string" ? { "main.tf": files } : files);

/** A repository with `before` committed and `after` in its working tree. */
export function changed(before: Files, after: Files) {
  const cwd = committed(filesOf(before));
  for (const name of Object.keys(filesOf(before))) fs.rmSync(path.join(cwd, name));
  writeFiles(cwd, filesOf(after));
  return cwd;
}

export function diffOf(before: Files, after: Files, options: LintOptions = {}) {
  return diff({ cwd: changed(before, after), confirmSyntaxErrors: false, ...options });
}

export function claim({ label = "data", name = '"data"', size = "1Gi", storageClass = "standard", more = "" } = {}) {
  return `resource "kubernetes_persistent_volume_claim_v1" "${label}" {
  metadata { name = ${name} }
  spec {
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "${storageClass}"
    resources { requests = { storage = "${size}" } }
  }
  ${more}
}\n`;
}

export function manifest(object: object, more = "", label = "it") {
  return `resource "kubectl_manifest" "${label}" {\n  yaml_body = yamlencode(${JSON.stringify(object)})\n  ${more}\n}\n`;
}

export function settings(data: object = { a: "1" }, name = "settings") {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data };
}

/** A local chart with one template, and its release. */
export function release(
  template: string | object,
  { version = "1.0.0", name = "app", label = "app", more = "", rest = "" } = {},
) {
  return {
    "main.tf": `resource "helm_release" "${label}" {\n  name = "${name}"\n  chart = "./chart"\n  ${more}\n}\n${rest}`,
    "chart/Chart.yaml": `apiVersion: v2\nname: app\nversion: ${version}\n`,
    "chart/templates/all.yaml": typeof template === "string" ? template : JSON.stringify(template),
  };
}
