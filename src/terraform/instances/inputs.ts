import path from "node:path";
import type { Expression, ParsedFile } from "../../hcl/ast.js";
import { automaticVariableFiles } from "../load/file-names.js";
import type { Loader } from "../load/loader.js";
import type { PassedVariable, Wrapper } from "./wrapper.js";

/** A `--var-file` or a `--var`. */
export type Assignment = { readonly varFile: string } | { readonly name: string; readonly value: string };

export interface InputOptions {
  /** What the user passes for root variables, with absolute paths. A later one wins. */
  readonly assignments: readonly Assignment[];
  readonly wrapper?: Wrapper;
}

export interface Inputs {
  /** An expression from a file, the text from the command line, or what a wrapper passes there. */
  readonly values: ReadonlyMap<string, Expression | string | PassedVariable>;
  /** The variable files, those whose values another replaced too. */
  readonly files: readonly ParsedFile[];
  /** False if any variable may have a value that is not listed, as when one of the files does not parse. */
  readonly isWhole: boolean;
}

/** A file in a later one of the `folders` takes the place of one with its name. */
export function readInputs(loader: Loader, folders: readonly string[], { assignments, wrapper }: InputOptions): Inputs {
  const folderOf = new Map(
    folders.flatMap((folder) =>
      automaticVariableFiles([...loader.fileNames(folder).keys()])
        .filter((name) => wrapper?.copy.has(path.join(folder, name)) !== false)
        .map((name) => [name, folder]),
    ),
  );
  const automatic = automaticVariableFiles([...folderOf.keys()]).map((name): Assignment => ({
    varFile: path.join(folderOf.get(name) ?? "", name),
  }));
  const generatesFile = automaticVariableFiles([...(wrapper?.generatedPaths ?? [])]).length > 0;
  const values = new Map<string, Expression | string | PassedVariable>();
  const files: (ParsedFile | undefined)[] = [];
  for (const assignment of [...automatic, ...(wrapper?.arguments.assignments ?? []), ...assignments]) {
    if ("varFile" in assignment) {
      const isOwn = folders.includes(path.dirname(assignment.varFile));
      const file = wrapper && !isOwn ? loader.shared(assignment.varFile) : loader.parsed(assignment.varFile);
      files.push(file);
      for (const { name, expression } of file?.attributes ?? []) values.set(name, expression);
    } else values.set(assignment.name, "value" in assignment ? assignment.value : assignment);
  }
  const hasAll = !generatesFile && wrapper?.arguments.isWhole !== false;
  return {
    values,
    files: files.filter((file) => file !== undefined),
    isWhole: hasAll && files.every((file) => file?.problems.length === 0),
  };
}
