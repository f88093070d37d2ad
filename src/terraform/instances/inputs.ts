import path from "node:path";
import type { Expression } from "../../hcl/ast.js";
import { automaticVariableFiles } from "../load/file-names.js";
import type { Loader } from "../load/loader.js";

/** What the user passes for root variables. A variable wins over the files, and a later file over an earlier one. */
export interface InputOptions {
  /** Absolute paths. */
  readonly varFiles: readonly string[];
  readonly variables: ReadonlyMap<string, string>;
}

export interface Inputs {
  /** An expression from a file, or the text from the command line. */
  readonly values: ReadonlyMap<string, Expression | string>;
  /** Every value in the files, those that another replaced too. */
  readonly written: readonly { readonly name: string; readonly expression: Expression }[];
  /** False if any variable may have a value that is not listed, as when one of the files does not parse. */
  readonly isWhole: boolean;
}

export function readInputs(loader: Loader, directory: string, options: InputOptions): Inputs {
  const automatic = automaticVariableFiles([...loader.fileNames(directory).keys()]).map((name) =>
    path.join(directory, name),
  );
  const files = [...automatic, ...options.varFiles].map((file) => loader.parsed(file));
  const written = files.flatMap((file) => file?.attributes ?? []);
  const values = new Map<string, Expression | string>(written.map(({ name, expression }) => [name, expression]));
  for (const [name, text] of options.variables) values.set(name, text);
  return { values, written, isWhole: files.every((file) => file?.problems.length === 0) };
}
