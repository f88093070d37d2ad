import type { RuleGroup } from "../api.js";
import apiResourceName from "./api-resource-name.js";
import disruptionBudgetConflict from "./disruption-budget-conflict.js";
import duplicateName from "./duplicate-name.js";
import envValueConflict from "./env-value-conflict.js";
import invalidCombination from "./invalid-combination.js";
import invalidLabel from "./invalid-label.js";
import invalidName from "./invalid-name.js";
import invalidQuantity from "./invalid-quantity.js";
import invalidSchedule from "./invalid-schedule.js";
import invalidValue from "./invalid-value.js";
import jobRestartPolicy from "./job-restart-policy.js";
import memoryInMillibytes from "./memory-in-millibytes.js";
import mountWithoutVolume from "./mount-without-volume.js";
import probePort from "./probe-port.js";
import requestExceedsLimit from "./request-exceeds-limit.js";
import secretRequiredKeys from "./secret-required-keys.js";
import selectorMismatch from "./selector-mismatch.js";
import servicePorts from "./service-ports.js";

export const OBJECTS: RuleGroup = {
  name: "objects",
  subject: "What the API server refuses in one object, and what cannot work there",
  rules: [
    apiResourceName,
    disruptionBudgetConflict,
    duplicateName,
    envValueConflict,
    invalidCombination,
    invalidLabel,
    invalidName,
    invalidQuantity,
    invalidSchedule,
    invalidValue,
    jobRestartPolicy,
    memoryInMillibytes,
    mountWithoutVolume,
    probePort,
    requestExceedsLimit,
    secretRequiredKeys,
    selectorMismatch,
    servicePorts,
  ],
};
