import { digestOf } from "../../support/digest.js";
import type { Finding } from "../result.js";

/**
 * A digest of a finding's line, up to the end of its place. Spacing, a comment after it and the message play no part,
 * and the excerpt has its secrets masked. Baselines store this, so a change needs a new format version.
 */
export function codeDigestOf({ location: { excerpt = "", line, endLine, endColumn } }: Finding): string {
  const code = endLine > line ? excerpt : excerpt.slice(0, endColumn - 1);
  return digestOf(code.replace(/\s/g, "").replace(/\*+/g, "*"));
}
