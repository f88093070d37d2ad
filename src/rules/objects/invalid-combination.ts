import { isEmptyBlock } from "../../kubernetes/model/parts.js";
import { COMBINATIONS } from "../../kubernetes/validation/combinations.js";
import { defineRule, missing, partsOf } from "../api.js";
import { fieldLabel } from "../shared/wording.js";

export default defineRule({
  id: "invalid-combination",
  summary: "Fields that exclude or need each other must be set as the API server demands",
  level: "error",
  exactness: "any field",
  check({ cluster, report }) {
    for (const [type, relations] of Object.entries(COMBINATIONS)) {
      for (const part of partsOf(cluster, type)) {
        const { object, field, schema } = part;
        // A field that we do not know may be a newer way to give what seems to be missing.
        const hasStranger = (): boolean => field.entries().some(([name]) => schema.fields?.has(name) === false);
        for (const clash of isEmptyBlock(part) ? [] : relations.flatMap((relation) => relation(part) ?? [])) {
          const { at, because, words, isLack } = clash;
          if (isLack && at === field && hasStranger()) continue;
          const [needed] = isLack ? because : [];
          report({
            at,
            because,
            mistake: needed ? missing(needed) : { name: because.map(({ name }) => name).join() },
            message: `${fieldLabel(object, field)} of ${object} ${words}`,
            help: isLack ? "add what is missing" : "change or remove one of the two",
          });
        }
      }
    }
  },
});
