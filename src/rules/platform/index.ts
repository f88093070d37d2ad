import type { RuleGroup } from "../api.js";
import cloudIdentity from "./cloud-identity.js";
import retiredSource from "./retired-source.js";
import unschedulablePods from "./unschedulable-pods.js";

export const PLATFORM: RuleGroup = {
  name: "platform",
  subject: "What must agree with the cloud, the nodes and the registries around the cluster",
  rules: [cloudIdentity, retiredSource, unschedulablePods],
};
