import type { Range } from "../files/source.js";
import { isPrimitive, primitiveText, type Value } from "../values/value.js";
import { isBlank } from "./nodes.js";

/** The build certainly stops here. The message holds no value that may be a secret. */
export class BuildFailure extends Error {
  constructor(
    message: string,
    readonly at: Range | undefined,
    readonly help: string,
    readonly details: {
      /** The absolute path of what does not exist. */
      readonly missing?: string;
      readonly related?: { readonly at: Range | undefined; readonly label: string };
    } = {},
  ) {
    super(message);
  }
}

export type GapReason = "remote-base" | "kustomize-plugin" | "outside-source" | "unknown-build" | "encrypted-file";

/** Something that may be fine, and that we cannot follow. Thrown, it leaves a whole build unknown. */
export class BuildGap extends Error {
  constructor(
    readonly reason: GapReason,
    cause: string,
    readonly at: Range | undefined,
  ) {
    super(cause);
  }
}

/** The text of a setting that the build cannot go on without. It is "" for an absent one. */
export function neededText(value: Value | undefined): string {
  if (!value || isBlank(value)) return "";
  if (isPrimitive(value) && !value.when) return primitiveText(value);
  throw new BuildGap("unknown-build", "one of its settings is not known", value.at);
}

/** As `neededText`, for a list. */
export function neededItems(value: Value | undefined): readonly Value[] {
  if (!value || value.kind === "null") return [];
  if (value.kind === "list" && value.extent === "exact") return value.items;
  throw new BuildGap("unknown-build", "one of its lists is not known", value.at);
}
