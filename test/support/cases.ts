import fs from "node:fs";
import path from "node:path";

export const CASES = path.join(import.meta.dirname, "../cases");
/** A case or an example may bring what `--fetch` would have left. */
export const CACHES = { chartCache: "cache/charts", moduleCache: "cache/modules" };
export const REPORT = "report.txt";

export function caseNames(rule: string) {
  const folder = path.join(CASES, rule);
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

/** A case's files as they are written, and without the comments that say what to expect. */
export function caseOf(rule: string, name: string) {
  const folder = path.join(CASES, rule, name);
  const written = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file !== "before.yaml" && file !== REPORT && fs.statSync(path.join(folder, file)).isFile())
    .map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")] as const);
  const kubernetesVersion = /# lab: kubernetes (1\.\d+)/.exec(written.map(([, text]) => text).join())?.[1];
  const files = Object.fromEntries(written.map(([file, text]) => [file, text.replace(/ *# (expect|lab):.*/g, "")]));
  return { written, files, options: { kubernetesVersion, ...CACHES } };
}
