import { defineRule } from "../api.js";
import { reportFaults } from "./faults.js";

export default defineRule({
  id: "patch-matches-nothing",
  summary: "A patch whose target selects no object has no effect",
  level: "warning",
  check: (context) => reportFaults(context, "idle patch"),
});
