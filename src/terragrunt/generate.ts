import path from "node:path";
import { attributeOf } from "../hcl/walk.js";
import { member } from "../values/members.js";
import { isPrimitive, string, type Value } from "../values/value.js";
import type { Config } from "./config.js";

/** A file that Terragrunt writes beside the module. */
export interface GeneratedFile {
  /** Relative to the module. */
  readonly path: string;
  readonly contents: Value;
  /** As written: `overwrite`, `overwrite_terragrunt`, `skip` or `error`. */
  readonly ifExists: string | undefined;
}

export interface Generated {
  readonly files: readonly GeneratedFile[];
  /** The paths that a disabled block deletes, or may delete. */
  readonly removed: readonly string[];
  /** False if there may be other files, or if one of these may be switched off. */
  readonly isWhole: boolean;
}

type Settings = (name: string) => Value | undefined;

/** The `generate` blocks of one file by name, and those of its `generate` argument. Nothing if they cannot be told. */
function settingsIn(config: Config): [name: string, Settings][] | undefined {
  const blocks = config
    .blocks("generate")
    .map((block): [string, Settings] => [block.labels[0]?.text ?? "", (name) => config.argument(block, name)]);
  if (!attributeOf(config.parsed, "generate")) return blocks;
  const all = config.argument(config.parsed, "generate");
  if (all?.kind !== "object" || all.extent !== "exact") return undefined;
  const settingsOf =
    (value: Value): Settings =>
    (name) =>
      value.kind === "object"
        ? value.entries.get(name)
        : value.kind === "unknown"
          ? member(value, string(name))
          : value;
  return [...blocks, ...[...all.entries].map(([name, value]): [string, Settings] => [name, settingsOf(value)])];
}

export function generatedFiles(unit: Config): Generated {
  const lists = unit.merged.map(settingsIn);
  const files: GeneratedFile[] = [];
  const removed: string[] = [];
  let isWhole = unit.isWhole && !lists.includes(undefined);
  for (const setting of new Map(lists.flatMap((list) => list ?? [])).values()) {
    const [name, contents, ifExists, disable] = ["path", "contents", "if_exists", "disable"].map(setting);
    const isDisabled = disable !== undefined && isPrimitive(disable) && String(disable.value) === "true";
    const mayBeDisabled = isDisabled || disable?.kind === "unknown";
    const ifDisabled = mayBeDisabled ? setting("if_disabled") : undefined;
    // With `remove_terragrunt`, a file without the signature stops the run.
    const mayRemove = ifDisabled?.kind === "unknown" || (ifDisabled?.kind === "string" && ifDisabled.value !== "skip");
    if (mayRemove && name?.kind === "string") removed.push(path.posix.normalize(name.value));
    if (isDisabled && ifDisabled?.kind !== "unknown") continue;
    if (name?.kind !== "string" || !contents || mayBeDisabled) isWhole = false;
    else
      files.push({
        path: path.posix.normalize(name.value),
        contents,
        ifExists: ifExists?.kind === "string" ? ifExists.value : undefined,
      });
  }
  return { files, removed, isWhole };
}
