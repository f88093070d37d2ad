import {
  ADDED_TO_PODS,
  ANY_VALUE,
  SERVER_DEFAULTS,
  TYPES_WITH_OTHER_DEFAULTS,
} from "../kubernetes/api/server-defaults.js";
import type { Field } from "../kubernetes/model/field.js";
import { type Difference, leavesOf } from "./differences.js";

/** The server fills these in for a claim or by admission, and never inside a StatefulSet. */
const UNFILLED_IN_SETS = new Set(["storageClassName", "serviceName", "volumeAttributesClassName"]);
/** Defaults of kinds that the table of the server's defaults leaves out. */
const OTHER_DEFAULTS = /^(preemptionPolicy|attachRequired|volumeLifecycleModes|suspend)$/;

/** Go does not tell such a value from none. */
export function isZero(field: Field): boolean {
  const { value } = field;
  return field.isEmpty || (value.kind === "bool" && !value.value) || (value.kind === "number" && value.value === 0);
}

function mayBeFilledIn(kind: string, { path, holder }: Difference, given: Field): boolean {
  const [key, type = ""] = [path.at(-1), holder?.name];
  if (typeof key !== "string" || holder?.type === "map") return false;
  if (kind === "StatefulSet" && UNFILLED_IN_SETS.has(key)) return false;
  const filled = SERVER_DEFAULTS[type]?.[key];
  const isAdded = kind === "Pod" && ADDED_TO_PODS[type]?.includes(key) === true;
  const isOther = filled === ANY_VALUE || OTHER_DEFAULTS.test(key) || TYPES_WITH_OTHER_DEFAULTS.test(type);
  return isAdded || isOther || (filled !== undefined && typeof filled !== "object" && given.text === String(filled));
}

/** Whether the server certainly stores something else after a difference. A default that is now written out is no change. */
export function takesEffect(kind: string, difference: Difference): boolean {
  const { before, after, isCertain, path } = difference;
  if (!isCertain) return false;
  const given =
    before.isAbsent || before.text === "" ? after : after.isAbsent || after.text === "" ? before : undefined;
  if (!given) return true;
  if (mayBeFilledIn(kind, difference, given)) return false;
  if (typeof path.at(-1) !== "string") return true;
  return leavesOf(difference).some((leaf) => {
    const own = given === after ? leaf.after : leaf.before;
    // The server drops what the kind does not have.
    const isStored = leaf.schema !== undefined || leaf.holder === undefined;
    return (
      leaf.isCertain && isStored && (!isZero(own) || leaf.holder?.type === "map") && !mayBeFilledIn(kind, leaf, own)
    );
  });
}
