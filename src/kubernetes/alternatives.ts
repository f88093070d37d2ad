import { contains } from "../hcl/source.js";
import type { Field } from "./field.js";

/** Each value that a name may have, placed where the name is used, however far off the choice is made. */
export function alternativesOf(name: Field): Field[] {
  const { at } = name.value;
  return name.sides().map((side) => {
    const { value } = side;
    return !at || (value.at && contains(at, value.at)) ? side : side.with({ ...value, at, from: value });
  });
}
