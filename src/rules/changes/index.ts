import type { RuleGroup } from "../api.js";
import changeNotApplied from "./change-not-applied.js";
import dataLoss from "./data-loss.js";
import immutableField from "./immutable-field.js";
import missingMovedBlock from "./missing-moved-block.js";
import ownerChange from "./owner-change.js";
import podsNotRestarted from "./pods-not-restarted.js";

export const CHANGES: RuleGroup = {
  name: "changes",
  subject: "What a change does to live objects, under --since, in diff and in the editor",
  rules: [changeNotApplied, dataLoss, immutableField, missingMovedBlock, ownerChange, podsNotRestarted],
};
