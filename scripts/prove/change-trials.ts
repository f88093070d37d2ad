// One change to one field of a valid object, as a typed resource, a manifest or a chart, and what we say of it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { diff } from "../../src/index.js";
import type { ApiObject } from "../lab/discovery.js";
import { DEFAULT_PROVIDER } from "../lab/terraform.js";
import { mutantsOf } from "./mutants.js";
import { COMMON_KINDS } from "./mutations.js";
import { readRecording } from "./object-suites.js";
import { asSent } from "./sent-objects.js";
import { typedMutantsOf } from "./typed-mutants.js";
import { typedOriginals } from "./typed-mutations.js";

export const WAYS = ["typed", "manifest", "chart"] as const;
export type Way = (typeof WAYS)[number];
export type Fate = "applies" | "fails" | "replaces";

export interface ChangeTrial {
  readonly change: string;
  readonly kind: string;
  /** The resource of this name, before and after. */
  textsAs(name: string): readonly [string, string];
}

export const CHART: Readonly<Record<string, string>> = {
  "chart/Chart.yaml": "apiVersion: v2\nname: one\nversion: 1.0.0\n",
  "chart/templates/object.yaml": "{{ toYaml .Values.object }}\n",
};

/** Another object of the same name, or what only the server writes. */
const NO_UPDATE =
  /: (apiVersion|kind|status|metadata(\.(name|namespace|uid|resourceVersion|creationTimestamp|generation|managedFields|finalizers))?)([. ]|$)(?!labels|annotations)/;
/** The server gives these out, so two objects cannot have the same. */
const ALLOTTED =
  /^(clusterIPs?|nodePort|healthCheckNodePort|status|uid|resourceVersion|creationTimestamp|generation|managedFields|finalizers)$/;

function resourceOf(way: Way, object: ApiObject, name: string): string {
  const json = JSON.stringify({ ...object, metadata: { ...object.metadata, name } }).replace(
    /[$%]\{/g,
    (start) => start[0] + start,
  );
  if (way === "manifest") return `resource "kubernetes_manifest" "${name}" {\n  manifest = ${json}\n}\n`;
  const chart = 'chart = "${path.module}/../chart"';
  return `resource "helm_release" "${name}" {\n  name = "${name}"\n  ${chart}\n  wait = false\n  values = [yamlencode({ object = ${json} })]\n}\n`;
}

export function trialsOf(way: Way): ChangeTrial[] {
  if (way === "typed")
    return typedOriginals().flatMap((resource) =>
      [...typedMutantsOf(resource)].map(({ change, textAs, originalAs }) => ({
        change,
        kind: resource.labels[0]?.text ?? "",
        textsAs: (name: string) => [originalAs(name), textAs(name)] as const,
      })),
    );
  const withoutAllotted = (object: ApiObject): ApiObject =>
    JSON.parse(
      JSON.stringify(object, (key, value: unknown) => (ALLOTTED.test(key) && value !== "None" ? undefined : value)),
    ) as ApiObject;
  const originals = Object.values(readRecording("current")).map(asSent).map(withoutAllotted);
  return originals
    .filter(({ kind }) => COMMON_KINDS.has(kind))
    .flatMap((original) =>
      [...mutantsOf(original)]
        .filter(({ change }) => !NO_UPDATE.test(change))
        .map(({ change, object }) => ({
          change,
          kind: original.kind,
          textsAs: (name: string) => [resourceOf(way, original, name), resourceOf(way, object, name)] as const,
        })),
    );
}

export function writeAll(folder: string, files: Iterable<readonly [string, string]>): void {
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** What `diff` says of each trial. */
export async function predictionsFor(trials: readonly ChangeTrial[]): Promise<Fate[]> {
  const cwd = mkdtempSync(join(tmpdir(), "tfkubelint-changes-"));
  const side = (which: 0 | 1): [string, string][] =>
    trials.map((trial, index) => [`t${index}/main.tf`, trial.textsAs(`t${index}`)[which]]);
  try {
    writeAll(cwd, [...Object.entries(CHART), ...side(0)]);
    const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for (const command of [["init"], ["add", "."], ["commit", "-m", "before"]])
      execFileSync("git", [...author, ...command], { cwd, stdio: "pipe" });
    writeAll(cwd, side(1));
    const { changes, findings, errors } = await diff({
      cwd,
      providerVersion: DEFAULT_PROVIDER,
      confirmSyntaxErrors: false,
    });
    const bug = errors.find(({ message }) => message.includes("bug in tfkubelint"));
    if (bug) throw new Error(bug.message);
    const replaced = new Set(changes.filter(({ action }) => action === "replace").map(({ root }) => root));
    const failing = new Set(
      findings
        .filter(({ level, rule }) => level === "error" || rule === "immutable-field")
        .map(({ resource = "" }) => resource.split(".")[1]),
    );
    return trials.map((_, index) =>
      replaced.has(`t${index}`) ? "replaces" : failing.has(`t${index}`) ? "fails" : "applies",
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
