import { type Data, Dict } from "./data.js";
import { visit } from "./inspect.js";
import { sourceOf, withSource } from "./trace.js";

/** A map with the same members, or with those that `keeps` names. */
export function shallowCopy(map: Dict, keeps?: (key: string) => boolean): Dict {
  const copy = withSource(new Dict(), sourceOf(map));
  for (const key of map.keys()) if (!keeps || keeps(key)) copy.adopt(map, key);
  copy.isOpen = map.isOpen;
  copy.deleted = map.deleted;
  return copy;
}

export function deepCopy<T extends Data>(data: T, madeUnder?: number, depth?: number): T;
export function deepCopy(data: Data, madeUnder = 0, depth = 0): Data {
  visit(depth);
  if (Array.isArray(data)) {
    const items = data.map((item) => deepCopy(item, madeUnder, depth + 1));
    return withSource(items, sourceOf(data));
  }
  // Nothing changes Helm's own objects, and `.Files` may be large.
  if (!(data instanceof Dict) || data.type?.isStruct || data.type?.encoded) return data;
  const copy = withSource(new Dict(), sourceOf(data));
  data.forEach((member, key) => copy.set(key, typeof member === "object" ? deepCopy(member, madeUnder, depth + 1) : member));
  for (const key of data.doubtful ?? []) if (copy.has(key)) copy.doubt(key);
  copy.isOpen = data.isOpen;
  copy.deleted = data.deleted;
  copy.type = data.type;
  copy.madeUnder = madeUnder;
  return copy;
}
