import { type Data, Dict, type Scalar } from "./data.js";

/** What is left of data in a copy that knows no classes of ours. */
export type Bare = Scalar | Bare[] | Map<string, Bare>;

/** Whether such a copy loses nothing. */
export function isBare(data: Data): boolean {
  if (typeof data !== "object" || data === null) return true;
  if (Array.isArray(data)) return data.every(isBare);
  return data instanceof Dict && data.isExact && [...data.values()].every(isBare);
}

export function dataOfBare(bare: Bare): Data {
  if (typeof bare !== "object" || bare === null) return bare;
  if (Array.isArray(bare)) return bare.map(dataOfBare);
  const map = new Dict();
  bare.forEach((member, key) => map.set(key, dataOfBare(member)));
  return map;
}
