import type { RuleGroup } from "../api.js";
import duplicateObject from "./duplicate-object.js";
import replicasUnderAutoscaler from "./replicas-under-autoscaler.js";
import twoOwners from "./two-owners.js";

export const OWNERSHIP: RuleGroup = {
  name: "ownership",
  subject: "Two owners of one object or field",
  rules: [duplicateObject, replicasUnderAutoscaler, twoOwners],
};
