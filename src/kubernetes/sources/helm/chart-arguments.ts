import path from "node:path";
import { attributeOf } from "../../../hcl/walk.js";
import type { ResourceInstance } from "../../../terraform/instances/resource-instance.js";
import { copyWith } from "../../../values/copy.js";
import { marked } from "../../../values/marks.js";
import { pathOf, termOf, termsIn } from "../../../values/terms.js";
import { type UnknownValue, type Value } from "../../../values/value.js";
import type { Field } from "../../model/field.js";
import type { ChartSource } from "../../releases/chart-source.js";
import { isArchiveName, isUrl, remoteChart, type RemoteChart } from "../../releases/remote-chart.js";
import { fieldIn } from "../resource-owner.js";

const ARGUMENTS = ["chart", "repository", "version"] as const;
/** What the provider asks for with `devel` and no version. */
const ANY_PRERELEASE = ">0.0.0-0";

/** The last argument of `lookup(var.settings.web, "version", "1.0.0")`. */
function lookupFallback({ term }: UnknownValue): Value | undefined {
  const [map, key, fallback] = term?.kind === "call" && term.name === "lookup" ? term.operands : [];
  return map && key?.kind === "string" && termOf(pathOf(map).start)?.kind === "root variable" ? fallback : undefined;
}

/**
 * `chart`, `repository` or `version`. Modules let a caller replace these, as in `coalesce(var.version, "1.2.0")`. Then
 * it is the module's own choice, which rests on the variable's default.
 */
export function chartArgument(instance: ResourceInstance, name: string): Field {
  const field = fieldIn(instance).get(name).or("");
  const { value } = fieldIn(instance).get(name);
  if (value.kind !== "unknown") return field;
  const fallback = lookupFallback(value);
  const sides = fallback
    ? [marked(fallback, value.marks)]
    : field
        .with(value)
        .sides()
        .map((side) => side.value);
  const [own, other] = sides.filter((side) => side.kind === "string");
  const terms = termsIn(value);
  // No default says what a resource or another module gives.
  if (terms.some(({ kind }) => kind === "resource" || kind === "unread module")) return field;
  const [variable, second] = new Set(terms.flatMap((term) => (term.kind === "root variable" ? term.name : [])));
  const block = instance.module.configuration.root.declarations.variables.get(variable ?? "");
  const at = block && attributeOf(block, "default");
  if (!own || other || !variable || second || !at) return field;
  const assumed = [{ name: `var.${variable}`, at }];
  return field.with(marked(copyWith(own, { at: value.at, when: undefined }), { sensitive: false, assumed }));
}

function isAbsolute(value: Value): boolean {
  if (value.kind !== "unknown") return value.kind === "string" && value.value.startsWith("/");
  const [first] = value.parts ?? [];
  return first ? isAbsolute(first) : value.call?.name === "abspath";
}

/** The text of `chart`. Where an absolute path starts depends on the machine, but the folder that it names does not. */
function chartText({ value, text }: Field): string | undefined {
  const [inner] = value.call?.name === "abspath" ? value.call.args : [];
  return text?.trim() ?? (inner?.kind === "string" ? `./${inner.value.replace(/^\.\//, "")}` : undefined);
}

function remoteSource(instance: ResourceInstance, chart: RemoteChart, version: Field): ChartSource {
  if (chart.kind === "archive" || chart.digest || chart.version) return { kind: "remote", chart };
  if (version.text === undefined) return { kind: "unknown", argument: "version", field: version };
  const devel = fieldIn(instance).get("devel").or("false");
  if (devel.text === undefined) return { kind: "unknown", argument: "devel", field: devel };
  return { kind: "remote", chart: devel.text === "true" ? { ...chart, version: ANY_PRERELEASE } : chart };
}

/** As the provider and Helm decide it. A folder wins over a repository, though not over a registry. */
export function chartSourceOf(instance: ResourceInstance): ChartSource {
  const { run, loader, wrapper, root } = instance.module.configuration;
  const fieldOf = (argument: string): Field => chartArgument(instance, argument);
  const secret = ARGUMENTS.find((argument) => fieldOf(argument).marks?.sensitive);
  if (secret) return { kind: "secret", argument: secret, field: fieldOf(secret) };
  const [chartField, repositoryField, version] = [fieldOf("chart"), fieldOf("repository"), fieldOf("version")];
  const chart = chartText(chartField);
  if (!chart) return { kind: "unknown", argument: "chart", field: chartField };
  // The provider takes these for the URL of a server, and so does not join them with the chart's name.
  const isFileUrl = repositoryField.text?.startsWith("file:") === true;
  const isFolderUrl = isFileUrl || isAbsolute(repositoryField.value);
  const repository = isFolderUrl ? "" : repositoryField.text?.trim();
  if (repository === undefined) return { kind: "unknown", argument: "repository", field: repositoryField };

  const remote = remoteChart(repository, chart, version.text ?? "");
  const written = remote || chart.includes("/") || !repository ? chart : `${repository}/${chart}`;
  const mayBeLocal = !isUrl(chart) && !repository.startsWith("oci://");
  const resolved = mayBeLocal ? run.access.resolvePath(written) : undefined;
  const copy = path.isAbsolute(written) ? undefined : wrapper?.copy;
  const { files } = loader;
  if (mayBeLocal && copy?.generatesIn(path.resolve(root.declarations.directory, written))) return { kind: "generated" };
  if (resolved !== undefined && files.kind(resolved))
    return { kind: "local", path: resolved, written, hides: remote, copy };
  if (remote) return remoteSource(instance, remote, version);
  if (resolved === undefined) return { kind: "outside" };
  if (isFolderUrl && !/^[./]/.test(chart)) return { kind: "folder as repository", isFileUrl };
  // It is in the repository, and Terragrunt does not copy it.
  const isLeftOut = copy?.absenceOf(written) !== undefined;
  const [, alias, name] = /^(\w[\w.-]*)\/([\w.-]+)$/.exec(written) ?? [];
  const isFolder =
    isLeftOut || alias === "charts" || (version.text === "" && files.kind(path.dirname(resolved)) === "directory");
  return alias && name && !isFolder && !isArchiveName(name)
    ? { kind: "alias", alias, name }
    : { kind: "missing", path: resolved, written, isLeftOut };
}
