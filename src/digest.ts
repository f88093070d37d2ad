import type * as Crypto from "node:crypto";
import { load } from "./package-files.js";

/** Baselines and the fingerprints in reports hold these, so it must stay the same from release to release. */
export function digestOf(text: string): string {
  return (load("node:crypto") as typeof Crypto).createHash("sha256").update(text).digest("hex").slice(0, 16);
}
