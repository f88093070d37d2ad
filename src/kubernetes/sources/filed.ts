import path from "node:path";
import type { Range, SourceFile } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import type { Loader } from "../../terraform/load/loader.js";
import { EvaluationError, string, unknown } from "../../values/value.js";
import { type DecodeContext, decodeYamlDocuments } from "../../values/yaml/decode.js";
import { Field } from "../model/field.js";

/** The files and folders that the config names, absolute. */
export interface FiledSources {
  readonly crds: readonly string[];
  readonly policies: readonly string[];
}

export interface FiledDocuments {
  /** The items of a List stand as documents of their own. */
  readonly documents: readonly Field[];
  /** Why a file gave none. */
  readonly problems: readonly { readonly at: Range; readonly message: string }[];
}

export function filesAt(loader: Loader, place: string): string[] {
  if (loader.files.kind(place) !== "directory") return [place];
  return loader
    .list(place)
    .filter(({ name, kind, isSymlink }) => (kind === "directory" ? !isSymlink : /\.(ya?ml|json)$/.test(name)))
    .flatMap(({ name }) => filesAt(loader, path.join(place, name)))
    .sort();
}

function read(source: SourceFile): FiledDocuments {
  const header = { file: source, start: 0, end: 0 };
  if (source.seal) {
    const message = `cannot be read: it ${source.seal.cause}; ${source.seal.cure}`;
    return { documents: [], problems: [{ at: header, message }] };
  }
  let [at, reason]: [Range, string?] = [header];
  try {
    const text = string(source.text, [
      { offset: 0, length: source.text.length, at: { ...header, end: source.text.length } },
    ]);
    const context: DecodeContext = {
      at: header,
      skip: (why) => unknown((reason = why)),
      spend: () => undefined,
      noteFault: (fault) => void (at = fault.at),
    };
    const documents = new Field(decodeYamlDocuments(text, context, "kubernetes"), { header, when: [] })
      .items()
      .flatMap((one) =>
        one.get("kind").text?.endsWith("List") && one.get("items").isSet ? one.get("items").items() : [one],
      )
      .map(({ value }) => new Field(value, { header, when: [] }));
    return { documents, problems: reason === undefined ? [] : [{ at, message: reason }] };
  } catch (error) {
    if (!(error instanceof EvaluationError || error instanceof LimitError)) throw error;
    return { documents: [], problems: [{ at, message: error.message }] };
  }
}

/** These files can be large, and every root of a run reads the same ones. */
const byLoader = new WeakMap<Loader, Map<string, FiledDocuments>>();

/** The editor and the cache give each root a loader of its own. Files stay decoded while their texts are the same. */
const decoded = new Map<string, { readonly sources: readonly SourceFile[]; readonly filed: FiledDocuments }>();

function decode(key: string, sources: readonly SourceFile[]): FiledDocuments {
  const last = decoded.get(key);
  const isAsBefore = ({ path: file, text }: SourceFile, index: number): boolean =>
    last?.sources[index]?.path === file && last.sources[index].text === text;
  if (last?.sources.length === sources.length && sources.every(isAsBefore)) return last.filed;
  const all = sources.map(read);
  const filed = {
    documents: all.flatMap(({ documents }) => documents),
    problems: all.flatMap(({ problems }) => problems),
  };
  decoded.set(key, { sources, filed });
  return filed;
}

/** The documents of YAML and JSON files, and of those in folders and below them. */
export function filedDocuments(loader: Loader, places: readonly string[]): FiledDocuments {
  const key = places.join("\n");
  const known = byLoader.get(loader) ?? new Map<string, FiledDocuments>();
  const files = (): string[] => places.flatMap((place) => filesAt(loader, place));
  const filed =
    known.get(key) ??
    decode(
      key,
      files().flatMap((file) => loader.configurationSource(file, true) ?? []),
    );
  byLoader.set(loader, known.set(key, filed));
  return filed;
}
