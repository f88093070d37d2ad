import type { RuleGroup, RuleInfo } from "./rule.js";

export const UNUSED_SUPPRESSION: RuleInfo = {
  id: "unused-suppression",
  summary: "A suppression comment should match a finding",
  level: "note",
};

export const UNUSED_SETTING: RuleInfo = {
  id: "unused-setting",
  summary: "A glob or folder in the config, and a --var, should match something",
  level: "warning",
};

export const UNCHECKED_CHANGE: RuleInfo = {
  id: "unchecked-change",
  summary: "With --since, a change should be to something that can be checked",
  level: "note",
};

/** Only the engine can tell these, once every root is done, so they have no `check`. */
export const OWN_GROUP: RuleGroup<RuleInfo> = {
  name: "linter",
  subject: "Your use of tfkubelint itself",
  rules: [UNCHECKED_CHANGE, UNUSED_SETTING, UNUSED_SUPPRESSION],
};

export function withOwnRules(rules: readonly RuleInfo[]): RuleInfo[] {
  return [...rules, ...OWN_GROUP.rules.map((rule) => ({ ...rule, group: OWN_GROUP.name }))];
}
