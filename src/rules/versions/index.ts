import type { RuleGroup } from "../api.js";
import deprecatedApi from "./deprecated-api.js";
import removedApi from "./removed-api.js";
import unservedVersion from "./unserved-version.js";

export const VERSIONS: RuleGroup = {
  name: "versions",
  subject: "API versions that go away",
  rules: [deprecatedApi, removedApi, unservedVersion],
};
