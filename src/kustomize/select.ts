import { matchesPattern } from "../values/patterns.js";
import type { Value } from "../values/value.js";
import { BuildFailure, BuildGap, neededText } from "./errors.js";
import { child, textAt } from "./nodes.js";
import { firstIdOf, type Id, isKnownText, type Resource } from "./resource.js";

const REQUIREMENT = /^\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=|[<>])\s*([\w.-]*)|\s(in|notin)\s*\(([^()]*)\))?\s*$/;

function meets(requirement: string, map: Value | undefined, selector: Value): boolean {
  const [, not, key, sign, operand = "", word, listed = ""] = REQUIREMENT.exec(requirement) ?? [];
  if (key === undefined)
    throw new BuildFailure("this selector does not parse", selector.at, 'write it as "key=value,other in (a,b)"');
  const member = child(map, key);
  if (member?.kind === "unknown" || member?.when)
    throw new BuildGap("unknown-build", "a label that it selects by is not known", selector.at);
  const text = textAt(member);
  if (word) return listed.split(",").some((one) => one.trim() === text) === (word === "in");
  if (sign === "<" || sign === ">")
    return sign === "<" ? Number(text) < Number(operand) : Number(text) > Number(operand);
  return sign ? (text === operand) === (sign !== "!=") : (text === undefined) === (not === "!");
}

export function hasSelectedMetadata({ value }: Resource, target: Value): boolean {
  return (["label", "annotation"] as const).every((name) => {
    const selector = child(target, `${name}Selector`);
    const requirements = neededText(selector).split(/,(?![^(]*\))/);
    const map = child(value, "metadata", `${name}s`);
    return requirements.every((one) => one.trim() === "" || meets(one, map, selector ?? target));
  });
}

/** Each part of a target is a regular expression for the whole text. */
function fits(target: Value, part: keyof Id, id: Id): boolean {
  const written = child(target, part);
  const pattern = neededText(written);
  if (pattern === "" || pattern === id[part]) return true;
  if (!isKnownText(id[part]))
    throw new BuildGap("unknown-build", `the ${part} of an object that it may select is not known`, written?.at);
  const isMatch = /^[\w-]*$/.test(pattern) ? false : matchesPattern(`^(?:${pattern})$`, id[part]);
  if (isMatch === undefined)
    throw new BuildFailure(
      `the ${part} of this target is no regular expression`,
      written?.at,
      'write ".*" for any text',
    );
  return isMatch;
}

function isOfTargetKind(target: Value, id: Id): boolean {
  return fits(target, "kind", id) && fits(target, "group", id) && fits(target, "version", id);
}

export function fitsId(target: Value, id: Id): boolean {
  return isOfTargetKind(target, id) && fits(target, "name", id) && fits(target, "namespace", id);
}

/** Whether the target of a patch selects a resource, by its first name or its present one. */
export function isTargeted(resource: Resource, target: Value): boolean {
  const ids = [firstIdOf(resource), resource.id];
  return (
    isOfTargetKind(target, resource.id) &&
    ids.some((id) => fits(target, "name", id)) &&
    ids.some((id) => fits(target, "namespace", id)) &&
    hasSelectedMetadata(resource, target)
  );
}
