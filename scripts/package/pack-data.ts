import type { Outline } from "../../src/support/packed-data.js";

const MANY_ROWS = 20;
/** Below this, a row is parsed sooner with the others than on its own. */
const LONG_ROW = 60;

function isCollection(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isLargeTable(value: object): boolean {
  const rows: unknown[] = Object.values(value);
  return rows.length >= MANY_ROWS && rows.every(isCollection) && JSON.stringify(rows).length > LONG_ROW * rows.length;
}

function mapped(value: object, change: (member: unknown, key: string) => unknown): object {
  const members = Object.entries(value).map(([key, member]) => [key, change(member, key)] as const);
  return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members);
}

/** The bytes from which `unpack` gives the JSON text's value. */
export function pack(json: string): Buffer {
  const tables: string[][] = [];
  const lines: string[] = [];
  let size = 0;

  function addLine(row: unknown): number {
    const [start, line] = [size, `${JSON.stringify(row)}\n`];
    lines.push(line);
    size += Buffer.byteLength(line);
    return start;
  }

  function outlined(value: unknown, keys: string[]): unknown {
    if (!isCollection(value)) return value;
    if (!isLargeTable(value)) return mapped(value, (member, key) => outlined(member, [...keys, key]));
    tables.push(keys);
    return mapped(value, addLine);
  }

  const outline: Outline = { top: [outlined(JSON.parse(json), ["0"])], tables };
  return Buffer.from(`${JSON.stringify(outline)}\n${lines.join("")}`);
}
