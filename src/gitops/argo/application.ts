import path from "node:path";
import type { Field } from "../../kubernetes/model/field.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Conduct, Owner } from "../../kubernetes/model/owner.js";
import { asSent } from "../../kubernetes/sources/kustomize/rework.js";
import type { Given } from "../../kustomize/build.js";
import { child, mapScalars, unknownAt } from "../../kustomize/nodes.js";
import { merged } from "../../kustomize/strategic-merge.js";
import { documentsInFile } from "../../kustomize/yaml.js";
import { sketch } from "../../values/describe.js";
import { Checkout } from "../checkout.js";
import { remoteSource } from "../declared-release.js";
import { deployedOrigin, Deployment } from "../deployment.js";
import type { Follower, Job } from "../follower.js";
import { kustomized } from "../kustomized.js";
import { apart, type Scope } from "../scope.js";
import { manifestsIn } from "./directory.js";
import { releaseOf } from "./helm.js";
import { withArgoSettings } from "./kustomize.js";

export const RESOURCES_FINALIZER = "resources-finalizer.argocd.argoproj.io";

export function hasSyncOption(spec: Field, option: string): boolean {
  return spec
    .get("syncPolicy", "syncOptions")
    .items()
    .some(({ text }) => text === option);
}

/** Each cluster that Argo CD deploys to is a world of its own. */
function destinationOf(object: KubeObject, scope: Scope): Scope {
  const [server, name] = [object.get("spec", "destination", "server"), object.get("spec", "destination", "name")];
  const isOwn =
    /^https:\/\/kubernetes\.default\.svc(\.cluster\.local)?(:443)?\/?$/.test(server.text ?? "") ||
    name.text === "in-cluster";
  const { value, text, marks } = server.isEmpty ? name : server;
  const isNamed = !marks?.sensitive && (text !== undefined || (value.kind === "unknown" && value.symbol !== undefined));
  return isOwn ? scope : apart(scope, isNamed ? sketch(value) : object.toString());
}

function conductOf(application: KubeObject): Conduct {
  const [spec, finalizers] = [application.get("spec"), application.get("metadata", "finalizers")];
  const automated = spec.get("syncPolicy", "automated");
  const isOn = automated.get("enabled").or("true").text;
  const prunes = isOn === "false" ? "false" : isOn && automated.get("prune").or("false").text;
  const isFinalized = finalizers.items().some(({ text }) => text?.split("/")[0] === RESOURCES_FINALIZER);
  // The provider asks for a cascade when it deletes, unless it is told not to.
  const isOfProvider = application.owner.instance?.resource.type === "argocd_application";
  return {
    controller: "Argo CD",
    prunes: prunes === undefined ? undefined : prunes === "true",
    cascades: isFinalized || (finalizers.isComplete && !isOfProvider ? false : undefined),
    replaces: hasSyncOption(spec, "Replace=true") && hasSyncOption(spec, "Force=true"),
  };
}

/** Files in the folder may override the source's settings. */
function withOverrides({ context, object }: Deployment, source: Field, folder: string): Field {
  const { files } = context.builder;
  return [".argocd-source.yaml", `.argocd-source-${object.name.text}.yaml`]
    .map((name) => path.join(folder, name))
    .filter((file) => files.kind(file) === "file")
    .reduce(
      (reached, file) =>
        reached.with(
          merged(reached.value, documentsInFile(files.source(file, source.range), "kubernetes")[0]) ?? reached.value,
        ),
      source,
    );
}

function toolOf({ context }: Deployment, source: Field, folder: string): "helm" | "kustomize" | "directory" {
  const { files } = context.builder;
  const isGiven = (settings: Field): boolean =>
    settings.entries().some(([, one]) => !one.isEmpty && one.text !== "false");
  const chosen = (["kustomize", "helm", "directory"] as const).find((tool) => isGiven(source.get(tool)));
  if (chosen) return chosen;
  // Argo CD goes through the files by name, and the last one that it knows decides.
  if (files.kustomizationsIn(folder).length > 0) return "kustomize";
  return files.kind(path.join(folder, "Chart.yaml")) ? "helm" : "directory";
}

/** A plugin that is installed beside Argo CD fills in such texts, though no Application names it. */
function withoutPluginTexts({ value, tag }: Given): Given {
  const hasPath = child(value, "metadata", "annotations", "avp.kubernetes.io/path") !== undefined;
  const placeholder = hasPath ? /<[^<>\n]+>/ : /<path:|\$\{?ARGOCD_(ENV|APP)_|^(?=\S*$).*?\$\{[A-Z_][A-Z\d_]*\}/;
  return {
    value: mapScalars(value, (text) =>
      text.kind === "string" && placeholder.test(text.value) ? unknownAt(text) : text,
    ),
    tag,
  };
}

function deployFolder(deployment: Deployment, written: Field, ownerIn: (scope: Scope) => Owner): void {
  const { context, attempt, spec } = deployment;
  const checkout = new Checkout(deployment, { url: written.get("repoURL"), revision: written.get("targetRevision") });
  const folder = checkout.locate(written.get("path"));
  if (folder === undefined) return;
  const scope = destinationOf(deployment.object, checkout.scope);
  const [owner, source] = [ownerIn(scope), withOverrides(deployment, written, folder)];
  attempt.evidence = [source.get("path")];
  attempt.mayBlame = (at) => checkout.mayBlame(at);
  const tool = toolOf(deployment, source, folder);
  if (tool === "helm") {
    const chart = { kind: "local", path: folder, written: source.get("path").text ?? "" } as const;
    return context.install(releaseOf(deployment, owner, source, chart, checkout), scope);
  }
  const objects =
    tool === "directory"
      ? manifestsIn(deployment, folder, source.get("directory"))
      : kustomized(context, attempt, owner, folder, withArgoSettings(context.builder, folder, source)).objects;
  const origin = deployedOrigin(
    owner,
    hasSyncOption(spec, "ServerSideApply=true"),
    spec.get("destination", "namespace"),
  );
  context.deploy(asSent(objects.map(withoutPluginTexts), origin), scope);
}

function deploySource(deployment: Deployment, source: Field): void {
  const { context, attempt, object } = deployment;
  const ownerIn = (scope: Scope): Owner => deployment.ownerIn(scope, source);
  const [chart, repository] = [source.get("chart"), source.get("repoURL")];
  if (source.value.kind === "unknown") return attempt.skip("unknown-deployment", "its source is not known");
  if (!source.get("plugin").isAbsent)
    return attempt.skip("kustomize-plugin", "a plugin of Argo CD makes it, and plugins are not run");
  if (chart.isEmpty && source.get("path").isEmpty && !source.get("ref").isEmpty) return;
  if (chart.isEmpty) return deployFolder(deployment, source, ownerIn);
  const scope = destinationOf(object, deployment.scope);
  // Argo CD takes an address without a scheme for that of a registry.
  const url = repository.text?.includes("://") === false ? `oci://${repository.text}` : repository.text;
  const remote = remoteSource({ chart, repository, version: source.get("targetRevision") }, url);
  context.install(releaseOf(deployment, ownerIn(scope), source, remote), scope);
}

export function sourcesOf(spec: Field): Field[] {
  const several = spec.get("sources");
  const all = several.isEmpty
    ? [spec.get("source")]
    : [...several.items(), ...(several.isComplete ? [] : [several.with({ kind: "unknown" })])];
  return all.flatMap((source) => source.sides()).filter(({ isAbsent }) => !isAbsent);
}

export function applicationJob(context: Follower, object: KubeObject, scope: Scope, set?: Owner): Job {
  const deployment = new Deployment(context, object, scope, conductOf(object), set);
  return {
    deployment,
    run() {
      const { attempt, spec } = deployment;
      if (!spec.get("sourceHydrator").isAbsent)
        return attempt.skip("gitops", "its manifests come from a source hydrator");
      if (sourcesOf(spec).length === 0) return attempt.skip("unknown-deployment", "it names no source");
      for (const source of sourcesOf(spec)) attempt.run(() => deploySource(deployment, source));
    },
  };
}
