import type { FileSystem } from "../../files/file-system.js";
import type { Range, SourceFile } from "../../files/source.js";
import type { Value } from "../../values/value.js";
import type { InputFault } from "../evaluate/input-faults.js";
import type { Skip } from "../evaluate/run.js";

/** What a built-in function may ask of the evaluator. */
export interface CallContext {
  /** The call. */
  readonly at: Range;
  readonly files: FileSystem;
  /** The absolute form of a path given to `file()` and the like; nothing if it leads outside the repository. */
  resolvePath(path: string): string | undefined;
  /** Reads a resolved path, once per run. Throws as `Loader.source` does. */
  readSource(path: string): SourceFile;
  readBytes(path: string): Uint8Array;
  /** Whether a resolved path lies in a downloaded module. */
  isDownloaded(path: string): boolean;
  /** Renders a template, with `variables` as its only names. */
  renderTemplate(template: SourceFile, variables: Value): Value;
  /** Tells of a read of one key by name, as `lookup` does it. */
  noteRead(collection: Value, key: Value): void;
  /** Gives the unknown for something that could not be seen, and a line in `--verbose`. */
  skip(reason: string, sealed?: Skip["sealed"]): Value;
  /** Tells of a fault in a file or text, which is a finding unless `try` or a condition stands in front of it. */
  noteFault(fault: InputFault): void;
  /** Tells that the configuration asks whether a file exists. */
  noteProbe(path: string): void;
  wasProbed(path: string): boolean;
  /** Tells of a hash, so that it can be masked if its input holds a secret. */
  noteHash(hash: string, input: string): void;
  /** Counts work against the limit on evaluation steps. */
  spend(steps: number): void;
}
