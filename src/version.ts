import { load } from "./package-files.js";

export function version(): string {
  return (load("#package") as { version: string }).version;
}
