import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** What the executable holds in the place of the package's folder. */
export interface Embedded {
  /** By the path in the package, such as `docs/rules/ingress-path.md`. */
  read(file: string): Buffer | undefined;
}

/** The script that starts the executable, and each of its threads. */
export const EMBEDDED_ENTRY = "start.cjs";

/** The launcher hands this to the bundles. */
declare const EMBEDDED: Embedded | undefined;

export function embedded(): Embedded | undefined {
  return typeof EMBEDDED === "object" ? EMBEDDED : undefined;
}

/** Where a file that ships with the package is, such as `docs/rules/ingress-path.md`. Nothing in the executable. */
export function pathOfShipped(file: string): string | undefined {
  return embedded() ? undefined : createRequire(import.meta.url).resolve(`#${file}`);
}

export function textOfShipped(file: string): string {
  return (embedded()?.read(file) ?? readFileSync(pathOfShipped(file) ?? file)).toString();
}
