import type { RuleGroup } from "../api.js";
import admissionPolicy from "./admission-policy.js";
import podSecurity from "./pod-security.js";

export const POLICIES: RuleGroup = {
  name: "policies",
  subject: "A team's own policies, and Pod Security",
  rules: [admissionPolicy, podSecurity],
};
