import { renderedBy } from "../../kubernetes/origins/origin.js";
import type { SchemaFault } from "../../kubernetes/schema/check.js";
import type { Schema } from "../../kubernetes/schema/schema.js";
import { type Field, type KubeObject, missing, type Report, wrongValue } from "../api.js";
import { renameKey, replaceLiteral } from "../shared/field-edits.js";
import { keyAlone } from "../shared/key-place.js";
import { fieldLabel, oneOf } from "../shared/wording.js";

const TYPE_WORDS: Partial<Record<Schema["type"], string>> = {
  integer: "an integer",
  object: "an object",
  "int-or-string": "an integer or a string",
};

export function fieldAt(root: Field, { path }: SchemaFault): Field {
  return path.reduce(
    (field, step) => (typeof step === "number" ? (field.items()[step] ?? field) : field.get(step)),
    root,
  );
}

/** `spec.kubelet` for `spec.template.spec.kubelet` would name another place in the same object. */
function unmistakableLabel(object: KubeObject, at: Field): string {
  const holder = at.parent;
  const isLikeTop = holder?.parent?.parent && (holder.name === "spec" || holder.name === "metadata");
  return isLikeTop ? `${fieldLabel(object, holder)}.${object.spell(at)}` : fieldLabel(object, at);
}

export function unknownField(object: KubeObject, at: Field, meant: string | undefined, isSure = true): Report {
  const isDropped = object.origin.dropsUnknownField(at);
  const isFree = meant !== undefined && at.parent?.get(meant).isAbsent;
  return {
    at: keyAlone(at),
    // The field that was meant is missing for the same reason.
    mistake: meant && at.parent ? missing(at.parent.get(meant)) : undefined,
    level: isDropped ? "warning" : "error",
    message: `${object} has the unknown field ${unmistakableLabel(object, at)}, ${isDropped ? "which is dropped without an error" : "so it is refused"}`,
    help: isFree ? `write ${meant}` : "remove it, or move it to where the API has it; check the indentation",
    fix: isFree ? renameKey(at, meant, { title: `Rename to ${meant}`, safe: isSure && !isDropped }) : undefined,
  };
}

function howToQuote(at: Field): string {
  const release = renderedBy(at)?.chart.release;
  if (!release) return "put it in quotes";
  return `${release.settingAt(at.range) ? 'add type = "string"' : "make the value a string"}, and let the template write it with quote`;
}

/** `at` is the field that the fault's path leads to. */
export function schemaReport(object: KubeObject, at: Field, fault: SchemaFault): Report {
  const place = at.parent ? `${fieldLabel(object, at)} of ${object}` : String(object);
  const mistake = wrongValue(at);
  switch (fault.kind) {
    case "unknown-field":
      return unknownField(object, at, fault.nearest);
    case "missing-field":
      return {
        at,
        mistake: missing(at),
        message: `${object} lacks ${fieldLabel(object, at)}, which is required`,
        help: `add ${at.name}`,
      };
    case "wrong-type": {
      const expected = TYPE_WORDS[fault.expected] ?? `a ${fault.expected}`;
      const needsQuotes = fault.expected === "string" && at.text !== undefined;
      return {
        at,
        mistake,
        message: `${place} is ${at}, but must be ${expected}`,
        help: needsQuotes ? howToQuote(at) : `write ${expected}`,
      };
    }
    case "not-in-enum": {
      const meant = fault.allowed.map(String).find((word) => word.toLowerCase() === at.text?.toLowerCase());
      return {
        at,
        mistake,
        message: `${place} cannot be ${at}`,
        help: `use ${oneOf(fault.allowed.map((word) => JSON.stringify(word)))}`,
        fix: meant ? replaceLiteral(at, meant, { title: `Write "${meant}"`, safe: true }) : undefined,
      };
    }
    case "out-of-bounds":
      return {
        at: at.text === undefined ? at.key : at,
        mistake,
        message: at.text === undefined ? `${place} does not fit its definition` : `${place} cannot be ${at}`,
        help: `it must ${fault.must}`,
      };
    case "repeated-item":
      return {
        at,
        because: fault.keys.map((key) => at.get(key)),
        message: `${place} has two items ${fault.keys.length > 0 ? `with the same ${fault.keys.join(" and ")}` : "that are equal"}`,
        help: "change or remove one of them",
      };
  }
}
