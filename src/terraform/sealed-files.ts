import type { Range } from "../files/source.js";
import type { Seal } from "../files/sealed.js";
import type { ParsedFile } from "../hcl/ast.js";
import type { Skip } from "./evaluate/run.js";
import type { Configuration } from "./instances/configuration.js";
import { startOf } from "./load/loader.js";
import { modulesIn } from "./load/module-tree.js";

/** A file that was passed over, because this checkout does not hold its real content. */
export interface SealedFile extends Seal {
  /** Absolute. Nothing if the path is a secret. */
  readonly file: string | undefined;
  /** The call that reads it; for a Terraform or variable file, its own start. */
  readonly at: Range;
}

/** What a Terragrunt unit read for itself. */
interface UnitReads {
  readonly files: ReadonlyMap<string, ParsedFile>;
  readonly skips: readonly Skip[];
}

/** Those of one root. Ask after the rules have run. */
export function sealedFilesIn({ tree, inputs, run }: Configuration, unit?: UnitReads): SealedFile[] {
  const parsed = [...modulesIn(tree).flatMap(({ files }) => files), ...inputs.files, ...(unit?.files.values() ?? [])];
  const skips = [...run.skips, ...(unit?.skips ?? [])];
  return [
    ...parsed.flatMap(({ file }) => (file.seal ? [{ ...file.seal, file: file.path, at: startOf(file.path) }] : [])),
    ...skips.flatMap(({ at, sealed }) => (sealed ? [{ ...sealed, at }] : [])),
  ];
}
