import { RangeIndex } from "../../files/range-index.js";
import type { Range } from "../../files/source.js";
import type { RootFile } from "../../kubernetes/model/cluster.js";
import type { Loader } from "../../terraform/load/loader.js";
import type { Draft } from "../findings/draft.js";
import { type Suppression, suppressionsIn } from "./comments.js";

/** One rule id of one comment. The id is empty if the comment names none. */
export interface SuppressionUse {
  readonly comment: Range;
  readonly scope: Range;
  readonly rule: string;
  readonly isUsed: boolean;
}

/** The suppression comments of one root module, and which of them were needed. */
export class Suppressions {
  private readonly byFile = new Map<string, Suppression[]>();
  private readonly indexes = new Map<string, RangeIndex<Suppression>>();
  private readonly used = new Map<Suppression, Set<string>>();

  constructor(files: readonly RootFile[]) {
    for (const { file, parsed } of files)
      if (parsed ?? !this.byFile.has(file.path)) this.byFile.set(file.path, suppressionsIn(file, parsed));
    for (const [file, suppressions] of this.byFile)
      if (suppressions.length > 0) this.indexes.set(file, new RangeIndex(suppressions, ({ scope }) => scope));
  }

  suppresses({ rule, anchors }: Pick<Draft, "rule" | "anchors">): boolean {
    let isSuppressed = false;
    for (const anchor of anchors) {
      for (const suppression of this.indexes.get(anchor.file.path)?.around(anchor.start) ?? []) {
        const isForAll = suppression.isWholeFile && suppression.rules.length === 0;
        if (!isForAll && !suppression.rules.includes(rule)) continue;
        this.used.set(suppression, (this.used.get(suppression) ?? new Set<string>()).add(isForAll ? "" : rule));
        isSuppressed = true;
      }
    }
    return isSuppressed;
  }

  /** Of the comments in the user's own files. */
  uses(loader: Loader): SuppressionUse[] {
    return [...this.byFile]
      .flatMap(([file, suppressions]) => (loader.isDownloaded(file) ? [] : suppressions))
      .flatMap((suppression) =>
        (suppression.rules.length > 0 ? suppression.rules : [""]).map((rule) => ({
          comment: suppression.comment,
          scope: suppression.scope,
          rule,
          isUsed: this.used.get(suppression)?.has(rule) ?? false,
        })),
      );
  }
}
