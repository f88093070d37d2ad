import { ruleOf } from "../engine/rule.js";
import { RULES } from "../rules/index.js";
import { pathOfShipped, textOfShipped } from "../support/package-files.js";

/** The rule whose page explains the findings of an id. */
export function pageNameOf(id: string): string {
  return ruleOf(id, RULES)?.id ?? id;
}

function fileOf(id: string): string {
  return `docs/rules/${pageNameOf(id)}.md`;
}

/** Nothing in the executable, which holds its pages. */
export function rulePagePath(id: string): string | undefined {
  return pathOfShipped(fileOf(id));
}

/** A rule's page from the manual, in Markdown. */
export function rulePage(id: string): string {
  return textOfShipped(fileOf(id));
}
