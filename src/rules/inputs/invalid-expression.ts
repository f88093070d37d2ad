import { defineTerraformRule } from "../api.js";
import { inputFaultsIn } from "./input-faults.js";

export default defineTerraformRule({
  id: "invalid-expression",
  summary: "A text needs quotes, and for_each needs a set or a map",
  level: "error",
  check({ cluster, report }) {
    for (const { fault, field, node } of inputFaultsIn(cluster)) {
      if (fault.kind === "list for for_each")
        report({
          at: field,
          message: "for_each gets a list, and takes only a set or a map, so the plan fails",
          help: "for texts write toset(…), and for objects make a map: { for item in … : item.name => item }",
        });
      // A word in a variable's value may be a secret, and JSON has texts where HCL has words.
      else if (
        fault.kind === "bare word" &&
        node.module.files.some(({ file }) => file === fault.at.file && !file.path.endsWith(".json"))
      )
        report({
          at: field,
          message: "this word is neither a text nor a reference, so Terraform refuses it",
          help: 'put it in quotes, with the whole of a key such as "app.kubernetes.io/name"; or write var. or local. before it',
        });
    }
  },
});
