import type { Field } from "../model/field.js";

/** A port given by name: known, and not digits, which stand for a number. */
export function isPortName(port: Field): boolean {
  return port.value.kind === "string" && port.number === undefined && port.text !== "";
}

/** If none of the listed ports can be the wanted one: the fields that show it. */
export function lackOfPort(lists: readonly Field[], by: "name" | "port", wanted: Field): Field[] | undefined {
  const offered = lists.flatMap((list) => list.items()).map((port) => port.get(by));
  const isLacking =
    lists.every(({ isComplete }) => isComplete) &&
    offered.every((port) => port.isAbsent || port.compare(wanted) === "different");
  // The port is missing whether or not these conditional ones exist, so they are left out of the evidence.
  return isLacking
    ? [...lists, ...offered].map((field) => wanted.with({ kind: "null", marks: field.marks }))
    : undefined;
}

/** For a help: `"http", "metrics"`. */
export function listPorts(lists: readonly Field[], by: "name" | "port"): string {
  return lists
    .flatMap((list) => list.items())
    .map((port) => port.get(by))
    .filter(({ isAbsent }) => !isAbsent)
    .join(", ");
}
