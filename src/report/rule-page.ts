import { readFileSync } from "node:fs";
import { load } from "../package-files.js";

/** A rule's page from the manual, in Markdown. */
export function rulePage(id: string): string {
  return readFileSync(load.resolve(`#docs/rules/${id}.md`), "utf8");
}
