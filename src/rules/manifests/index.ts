import type { RuleGroup } from "../api.js";
import manifestDrift from "./manifest-drift.js";
import manifestSchema from "./manifest-schema.js";
import manifestShape from "./manifest-shape.js";

export const MANIFESTS: RuleGroup = {
  name: "manifests",
  subject: "Manifests and custom resources against their schemas",
  rules: [manifestDrift, manifestSchema, manifestShape],
};
