import { readFileSync } from "node:fs";
import { ruleOf } from "../engine/rule.js";
import { RULES } from "../rules/index.js";
import { pathOfShipped } from "../support/package-files.js";

/** The rule whose page explains the findings of an id. */
export function pageNameOf(id: string): string {
  return ruleOf(id, RULES)?.id ?? id;
}

export function rulePagePath(id: string): string {
  return pathOfShipped(`#docs/rules/${pageNameOf(id)}.md`);
}

/** A rule's page from the manual, in Markdown. */
export function rulePage(id: string): string {
  return readFileSync(rulePagePath(id), "utf8");
}
