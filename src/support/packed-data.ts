// The built form of a file in `data`. A run reads a few rows of a large table, and to parse the others takes a tenth of its time.

export const PACKED = ".packed";

/** The first line of a packed file. Each later line is one row, in JSON. */
export interface Outline {
  /** Its one member is the file's value. In a large table, each row is only where its line starts, after the first line. */
  readonly top: readonly [unknown];
  /** The keys that lead from `top` to each large table. */
  readonly tables: readonly (readonly string[])[];
}

type Members = Record<string | symbol, unknown>;

function lineAt(bytes: Buffer, start: number): unknown {
  return JSON.parse(bytes.toString("utf8", start, bytes.indexOf("\n", start)));
}

/** The value of a packed file, in which a row is parsed when it is first read. */
export function unpack(bytes: Buffer): unknown {
  const { top, tables } = lineAt(bytes, 0) as Outline;
  const rows = bytes.subarray(bytes.indexOf("\n") + 1);
  const onFirstRead: ProxyHandler<Members> = {
    get(table, key) {
      const row = table[key];
      const isLength = key === "length" && Array.isArray(table);
      return typeof row === "number" && !isLength ? (table[key] = lineAt(rows, row)) : row;
    },
  };
  for (const keys of tables) {
    const holder = keys.slice(0, -1).reduce((outer, key) => outer[key] as Members, top as unknown as Members);
    const last = keys.at(-1) ?? "";
    holder[last] = new Proxy(holder[last] as Members, onFirstRead);
  }
  return top[0];
}
