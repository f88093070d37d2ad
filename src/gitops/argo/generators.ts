import path from "node:path";
import picomatch from "picomatch";
import type { Field } from "../../kubernetes/model/field.js";
import { child, entriesAt, mapOf, textAt, withChild } from "../../kustomize/nodes.js";
import { documentsInFile } from "../../kustomize/yaml.js";
import { digestOf } from "../../support/digest.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { isWhollyKnown, list, object, type ObjectValue, string, type Value } from "../../values/value.js";
import { Checkout } from "../checkout.js";
import { valuesInText } from "../declared-release.js";
import type { Deployment } from "../deployment.js";
import { holdsFile, walk } from "../walk.js";
import { sourcesOf } from "./application.js";
import { globMatcher } from "./glob.js";
import { SELECTION, type Templates } from "./templates.js";

/** Stands for any number of sets of parameters, of which nothing is known. */
const ANY_PARAMETERS = object(new Map(), "object", true);

/** The parameter of a set that a selector may drop for what it holds, by the labels of clusters or other things unseen. */
const MAY_BE_DROPPED = " may be dropped";

function asDoubtful(set: ObjectValue): ObjectValue {
  return withChild(set, [MAY_BE_DROPPED], string(""));
}

export function mayBeDropped(set: ObjectValue): boolean {
  return set.entries.has(MAY_BE_DROPPED);
}

function wordsIn(field: Field): string[] {
  const members = field.entries().flatMap(([name, member]) => [name, ...wordsIn(member)]);
  return [field.text ?? "", ...members, ...field.items().flatMap(wordsIn)];
}

function unknownParameters(settings: Field): ObjectValue {
  const selector = settings.get("selector");
  const name = ` of ${digestOf(wordsIn(selector).join(" ")).slice(0, 6)}`;
  return selector.isEmpty ? ANY_PARAMETERS : withChild(ANY_PARAMETERS, [SELECTION], string(name));
}

function normalized(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/g, "-")
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, "");
}

function pathParameters(folder: string, file?: string): Value {
  const basename = path.posix.basename(folder);
  const segments = list(folder.split("/").map((step) => string(step)));
  return mapOf({
    path: folder,
    basename,
    basenameNormalized: normalized(basename),
    segments,
    filename: file,
    filenameNormalized: file && normalized(file),
  });
}

function checked<T>(sets: T[]): T[] {
  if (sets.length > LIMITS.generatedApplications)
    throw new LimitError("the number of Applications of one ApplicationSet", LIMITS.generatedApplications);
  return sets;
}

function asSets(elements: Value): ObjectValue[] {
  if (elements.kind === "null") return [];
  const items =
    elements.kind === "list"
      ? [...elements.items, ...(elements.extent === "open" ? [ANY_PARAMETERS] : [])]
      : [elements];
  return items.map((item) => (item.kind === "object" ? item : ANY_PARAMETERS));
}

/** Works out the sets of parameters that the generators of one ApplicationSet give. */
export class Generators {
  constructor(
    private readonly deployment: Deployment,
    private readonly templates: Templates,
  ) {}

  parametersOf(generator: Field): ObjectValue[] {
    const [type, settings] = generator.entries().find(([name]) => name !== "selector") ?? ["", generator];
    const sets = checked(
      type === "list"
        ? this.listed(settings)
        : type === "git"
          ? this.inGit(settings)
          : type === "matrix"
            ? this.combined(settings)
            : [unknownParameters(settings)],
    );
    const values = settings.get("values");
    const whole = values.isEmpty
      ? sets
      : sets.map((set) => withChild(set, ["values"], this.templates.filled(values.value, set)));
    return whole.flatMap((set) => this.selected(set, generator.get("selector")));
  }

  private selected(set: ObjectValue, selector: Field): ObjectValue[] {
    if (selector.isEmpty) return [set];
    if (set.extent === "open")
      return [[...set.entries.keys()].some((key) => key !== SELECTION) ? asDoubtful(set) : set];
    const keys = [
      ...selector
        .get("matchLabels")
        .entries()
        .map(([key]) => key),
      ...selector
        .get("matchExpressions")
        .items()
        .map((one) => one.get("key").text ?? ""),
    ];
    const asked = keys.map((key) => child(set, key) ?? child(set, ...key.split(".")));
    if (!isWhollyKnown(selector.value) || asked.some((value) => value?.kind === "unknown")) return [asDoubtful(set)];
    const textOf = (key = ""): string | undefined =>
      textAt(set, key) ?? textAt(set, ...key.split(".")) ?? textAt(set, key, "path");
    const meets = (requirement: Field): boolean => {
      const [text, operator] = [textOf(requirement.get("key").text), requirement.get("operator").text ?? ""];
      const holds = operator.endsWith("In")
        ? requirement
            .get("values")
            .items()
            .some((one) => one.text === text)
        : text !== undefined;
      return holds === (operator === "In" || operator === "Exists");
    };
    const hasLabels = selector
      .get("matchLabels")
      .entries()
      .every(([key, { text }]) => textOf(key) === text);
    return hasLabels && selector.get("matchExpressions").items().every(meets) ? [set] : [];
  }

  private listed(settings: Field): ObjectValue[] {
    const text = settings.get("elementsYaml");
    return [...asSets(settings.get("elements").value), ...(text.isEmpty ? [] : asSets(valuesInText(text)))];
  }

  private templateReadsToday(): boolean {
    return sourcesOf(this.deployment.spec.get("template", "spec")).some(
      (source) =>
        new Checkout(this.deployment, { url: source.get("repoURL"), revision: source.get("targetRevision") }).isCertain,
    );
  }

  private inGit(settings: Field): ObjectValue[] {
    const { files } = this.deployment.context.builder;
    const checkout = new Checkout(this.deployment, {
      url: settings.get("repoURL"),
      revision: settings.get("revision"),
    });
    const isOfFiles = settings.get("directories").isEmpty;
    const entries = settings.get(isOfFiles ? "files" : "directories");
    const globs = entries
      .items()
      .map((entry) => ({ glob: entry.get("path").text ?? "", excludes: entry.get("exclude").or("false").text }));
    // Today's folders are not those that it lists, so a path that is made of them may well exist.
    if (checkout.isOtherRevision && this.templateReadsToday()) return [ANY_PARAMETERS];
    if (checkout.isElsewhere || !entries.isComplete || globs.some(({ glob, excludes }) => !glob || !excludes))
      return [ANY_PARAMETERS];
    // In the patterns for files, `*` matches a slash too.
    const matcher = (glob: string): ((name: string) => boolean) =>
      globMatcher(isOfFiles ? glob : glob.replace(/\*+/g, "*").replace(/[{}]/g, "\\$&"), isOfFiles);
    const excluded = globs.filter(({ excludes }) => excludes === "true").map(({ glob }) => matcher(glob));
    const found = globs
      .filter(({ excludes }) => excludes === "false")
      .flatMap(({ glob }) => {
        const { base, isGlob } = picomatch.scan(glob);
        const top = files.resolve(files.repository, isGlob ? base : path.posix.dirname(glob), entries.range);
        const enters = (folder: string): boolean =>
          isOfFiles || files.nameOf(folder).split("/").length < glob.split("/").length;
        const matches = matcher(glob);
        return (files.kind(top) === "directory" ? walk(files, top, enters) : [])
          .map((place) => files.nameOf(place))
          .filter((name) => matches(name));
      });
    const names = checked([...new Set(found)]).filter(
      (name) =>
        files.kind(path.join(files.repository, name)) === (isOfFiles ? "file" : "directory") &&
        !excluded.some((matches) => matches(name)) &&
        (isOfFiles || (!/(^|\/)\./.test(name) && holdsFile(files, path.join(files.repository, name)))),
    );
    if (names.length === 0 && !checkout.isCertain) return [ANY_PARAMETERS];
    const prefix = settings.get("pathParamPrefix").text;
    const placed = (set: ObjectValue, parameters: Value): ObjectValue =>
      withChild(set, prefix ? [prefix, "path"] : ["path"], parameters);
    if (!isOfFiles) return names.map((name) => placed(mapOf({}), pathParameters(name)));
    return names.flatMap((name) => {
      const [content = mapOf({})] = documentsInFile(
        files.source(path.join(files.repository, name), entries.range),
        "kubernetes",
      );
      return asSets(content).map((set) =>
        placed(set, pathParameters(path.posix.dirname(name), path.posix.basename(name))),
      );
    });
  }

  /** The second generator may use the parameters of the first. */
  private combined(settings: Field): ObjectValue[] {
    const [first, second, third] = settings.get("generators").items();
    if (!first || !second || third) return [ANY_PARAMETERS];
    const all: ObjectValue[] = [];
    for (const outer of this.parametersOf(first)) {
      const filled = mapOwnFields(second, (value) => this.templates.filled(value, outer));
      const selectsByOuter = wordsIn(filled).join() !== wordsIn(second).join();
      for (const inner of this.parametersOf(filled)) {
        const isOpen = [inner, outer].some(({ extent }) => extent === "open");
        const set = object(new Map([...entriesAt(inner), ...entriesAt(outer)]), "object", isOpen);
        all.push(selectsByOuter && inner.entries.has(SELECTION) ? asDoubtful(set) : set);
      }
      checked(all);
    }
    return all;
  }
}

/** Changes a generator, but for its `values`, which are filled from its own parameters. */
function mapOwnFields(generator: Field, change: (value: Value) => Value): Field {
  const restored = generator
    .entries()
    .reduce(
      (value, [type, settings]) =>
        settings.get("values").isAbsent ? value : withChild(value, [type, "values"], settings.get("values").value),
      change(generator.value),
    );
  return generator.with(restored);
}
