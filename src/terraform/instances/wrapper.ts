import type { FileSystem } from "../../files/file-system.js";
import type { Range, SourceFile } from "../../files/source.js";
import type { ParsedFile } from "../../hcl/ast.js";
import type { Value } from "../../values/value.js";
import type { CertainFault } from "../evaluate/input-faults.js";

/** A variable that a wrapper sets, as `TF_VAR_name` or `-var`. Terraform gets it as text. */
export interface PassedVariable {
  readonly name: string;
  readonly passed: Value;
}

export interface WrapperArguments {
  /** In rising precedence. All of them win over the variable files that Terraform reads by itself. */
  readonly assignments: readonly (PassedVariable | { readonly varFile: string })[];
  /** False if there may be others, which could set any variable. */
  readonly isWhole: boolean;
}

/** The folder that a wrapper fills for Terraform to run in. Each file goes by its path in the module's own folder. */
export interface CopiedFiles {
  /** With the wrapper's files over the module's, and without those that are not copied. */
  readonly files: FileSystem;
  /** Whether a file of the module or of the wrapper is copied, and stays. */
  has(file: string): boolean;
  /** Where the copy of a file comes from. */
  originOf(file: string): string;
  /** The wrapper's own file or folder at the same place, if it has one. */
  overlayOf(file: string): string | undefined;
  generatesIn(folder: string): boolean;
  /** Equal for two copies in which a folder has the same files. */
  keyOf(folder: string): string;
  /** Why a path that leads somewhere in the repository leads nowhere in the copy. */
  absenceOf(written: string): string | undefined;
  /** Where a path in the module's code leads. Nothing if that is not known, as for a generated file. */
  locate(written: string): string | undefined;
}

/** What a tool that runs Terraform, such as Terragrunt, adds to a root module. */
export interface Wrapper {
  /** The files of this folder are copied over those of the module. */
  readonly folder: string;
  /** The wrapper's own files. */
  readonly files: ReadonlyMap<string, ParsedFile>;
  /** What `file()` and the like have read in those. */
  readonly filesRead: Set<SourceFile>;
  /** The faults that its own files certainly run into. */
  readonly faults: readonly CertainFault[];
  /** Where it names the module. */
  readonly sourceAt: Range | undefined;
  /** An object of the variables that it sets in the environment. Every variable file wins over them. */
  readonly inputs: Value;
  readonly arguments: WrapperArguments;
  readonly copy: CopiedFiles;
  /** The files that it writes, relative to the module. */
  readonly generatedPaths: ReadonlySet<string>;
  /** It runs commands around Terraform, which may write any file. */
  readonly runsHooks: boolean;
  /** A variable that it does not set keeps its default, as in a `module` call. */
  readonly isOnlyCaller: boolean;
}
