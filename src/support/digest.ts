import { createHash } from "node:crypto";

export function fullDigestOf(...parts: readonly (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

/** Baselines and the fingerprints in reports hold these, so it must stay the same from release to release. */
export function digestOf(text: string): string {
  return fullDigestOf(text).slice(0, 16);
}
