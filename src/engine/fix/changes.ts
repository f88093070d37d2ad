import { type FileSystem, readSource, withRead } from "../../files/file-system.js";
import { overlay } from "../../files/memory-file-system.js";
import type { SourceFile } from "../../files/source.js";
import { applyEdits, applyEditsAligned, type TextEdit } from "../../hcl/layout.js";
import { type LintResult, UsageError } from "../result.js";
import { type RuleInfo, ruleOf } from "../rule.js";
import type { Replacement } from "./journal.js";

const BYTE_ORDER_MARK = "\ufeff";

/** Edits to files, held in memory until all are made and checked. Paths are absolute, with symlinks resolved. */
export class Changes {
  /** The files as they would be after the changes. */
  readonly fileSystem: FileSystem;
  /** What each file held when it was first read. */
  private readonly originals = new Map<string, Uint8Array>();
  private readonly texts = new Map<string, string>();

  constructor(
    base: FileSystem,
    readonly cwd: string,
  ) {
    const read = (file: string): Uint8Array => {
      const bytes = this.originals.get(file) ?? base.read(file);
      this.originals.set(file, bytes);
      return bytes;
    };
    this.fileSystem = overlay(this.texts, withRead(base, read));
  }

  get files(): string[] {
    return [...this.texts.keys()].sort();
  }

  source(file: string): SourceFile {
    return this.fileSystem.kind(file) ? readSource(this.fileSystem, file) : { path: file, text: "" };
  }

  /** Offsets are those of `source`. New lines get the file's own line ends; a file that is not there is made. */
  edit(file: string, edits: readonly TextEdit[]): void {
    const { text } = this.source(file);
    const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
    const fitted = edits.map((edit) => ({ ...edit, text: edit.text.replace(/\r?\n/g, lineEnd) }));
    const mark = this.original(file).startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    this.texts.set(file, mark + (/\.(tf|tofu|tfvars)$/.test(file) ? applyEditsAligned : applyEdits)(text, fitted));
  }

  /** Throws if the changes leave anything unreadable that was not so before. */
  check(before: LintResult, after: LintResult, rules: readonly RuleInfo[]): void {
    const problemsIn = ({ errors, findings }: LintResult): string[] =>
      [...errors, ...findings.filter(({ rule }) => ruleOf(rule, rules)?.reportsSyntax)].map(
        ({ location }) => location.file,
      );
    const known = new Set(problemsIn(before));
    const spoilt = problemsIn(after).find((file) => !known.has(file));
    if (spoilt !== undefined)
      throw new UsageError(`no file was changed: ${spoilt} would no longer parse. This is a bug in tfkubelint`);
  }

  /** In the order of their first edit. */
  get replacements(): Replacement[] {
    return [...this.texts].map(([file, after]) => ({
      file,
      before: this.originals.has(file) ? this.original(file) : undefined,
      after,
    }));
  }

  private original(file: string): string {
    return Buffer.from(this.originals.get(file) ?? []).toString();
  }
}
