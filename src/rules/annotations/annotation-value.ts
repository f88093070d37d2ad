import { annotationsIn } from "../../kubernetes/annotations/annotations.js";
import { homesOf } from "../../kubernetes/annotations/controllers.js";
import { FORMS } from "../../kubernetes/annotations/forms.js";
import { type Facts, factsOf } from "../../kubernetes/annotations/keys.js";
import { defineRule, slipOf, wrongValue } from "../api.js";
import { oneOf } from "../shared/wording.js";

/** What the controller takes, if it does not take this text. */
function expectedFor(text: string, { form, options, isClosed, ignoresCase, harmless }: Facts): string | undefined {
  if (form) return FORMS[form].fits(text) ? undefined : FORMS[form].expected;
  const word = ignoresCase ? text.trim().toLowerCase() : text.trim();
  if (!options || options.includes(word) || harmless?.includes(word)) return undefined;
  return isClosed || slipOf(word, options) ? oneOf(options.map((option) => `"${option}"`)) : undefined;
}

export default defineRule({
  id: "annotation-value",
  summary: "An annotation's value must have the form that its controller parses",
  level: "warning",
  check({ cluster, report }) {
    for (const { object, kind, key, value } of annotationsIn(cluster)) {
      const facts = factsOf(key);
      if (!facts || (object.isBuiltIn && homesOf(key)?.includes(kind) === false)) continue;
      for (const side of value.sides()) {
        // People write an empty value for "not set".
        const expected = side.text ? expectedFor(side.text, facts) : undefined;
        if (expected === undefined) continue;
        report({
          at: side,
          mistake: wrongValue(value),
          message: `the annotation ${value.quotedName} of ${object} is ${side}, which its controller does not take`,
          help: `write ${expected}`,
        });
      }
    }
  },
});
