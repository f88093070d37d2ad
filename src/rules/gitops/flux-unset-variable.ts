import { defineRule } from "../api.js";
import { reportFaults } from "./faults.js";

export default defineRule({
  id: "flux-unset-variable",
  summary: "Each variable that Flux fills in must be set",
  level: "warning",
  check: (context) => reportFaults(context, "unset variable"),
});
