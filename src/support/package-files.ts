import { createRequire } from "node:module";

/** Where a file that ships with the package is, such as `#docs/rules/ingress-path.md`. */
export function pathOfShipped(name: string): string {
  return createRequire(import.meta.url).resolve(name);
}
