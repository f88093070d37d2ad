import path from "node:path";
import { isInside } from "../../files/paths.js";
import type { Run } from "../../terraform/evaluate/run.js";
import type { Value } from "../../values/value.js";
import type { Root } from "./root.js";

/** Files that a root may read, though we cannot tell which. */
export interface UnseenRead {
  readonly cause: string;
  /** They are under this folder, and their paths end so. */
  readonly folder: string;
  readonly ending: string;
}

function readsAt(file: Value, run: Run, repository: string): UnseenRead[] {
  if (file.kind === "unknown" && file.choice)
    return [file.choice.whenTrue, file.choice.whenFalse].flatMap((side) => readsAt(side, run, repository));
  const parts = (file.kind === "unknown" && file.parts) || [file];
  const [start = "", end = ""] = [parts[0], parts.at(-1)].map((part) => (part?.kind === "string" ? part.value : ""));
  const folder = start === "" ? repository : run.access.resolvePath(path.posix.dirname(`${start}name`));
  const ending = end.slice(end.lastIndexOf("/") + 1);
  return folder === undefined ? [] : [{ cause: "its file may be read by a path that is not known", folder, ending }];
}

/** Ask after the whole root is evaluated. */
export function unseenReadsOf({ cluster: { configuration }, unit }: Root): UnseenRead[] {
  const { repository, run, isWhole } = configuration;
  const isBroken = unit
    ? [...unit.files.values(), ...unit.module.files].some(({ problems }) => problems.length > 0) ||
      (!isWhole && unit.whyNotChecked === undefined)
    : !isWhole;
  if (isBroken) return [{ cause: "its file may be read by code that does not parse", folder: repository, ending: "" }];
  return [run, ...(unit?.runs ?? [])].flatMap((each) =>
    [...each.unknownPaths].flatMap((file) => readsAt(file, each, repository)),
  );
}

export function mayRead({ folder, ending }: UnseenRead, file: string): boolean {
  return isInside(folder, file) && file.endsWith(ending);
}
