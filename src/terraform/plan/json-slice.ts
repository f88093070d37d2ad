const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = [0x7b, 0x7d, 0x5b, 0x5d];

/**
 * A JSON value that is not parsed yet. Parsed whole, a plan takes five times its size in memory, and most of it is never
 * needed. Every method throws a `SyntaxError` for text that is not JSON.
 */
export class JsonSlice {
  constructor(private readonly bytes: Buffer) {}

  parse(): unknown {
    return JSON.parse(this.bytes.toString());
  }

  /** None if it is no object. */
  members(): Map<string, JsonSlice> {
    const parts = this.parts(OPEN_OBJECT);
    const members = new Map<string, JsonSlice>();
    for (let index = 0; index < parts.length; index += 2) {
      const [key, value] = [parts[index], parts[index + 1]];
      if (key && value) members.set(String(key.parse()), value);
    }
    return members;
  }

  /** None if it is no list. */
  items(): JsonSlice[] {
    return this.parts(OPEN_LIST);
  }

  /** What stands between the commas and colons of the outermost brackets. */
  private parts(opening: number): JsonSlice[] {
    const { bytes } = this;
    const first = bytes.findIndex((byte) => byte > 0x20);
    if (bytes[first] !== opening) return [];
    const parts: JsonSlice[] = [];
    let [start, depth] = [first + 1, 1];
    for (let at = start; at < bytes.length; at += 1) {
      const byte = bytes[at];
      if (byte === QUOTE)
        for (at += 1; at < bytes.length && bytes[at] !== QUOTE;) at += bytes[at] === BACKSLASH ? 2 : 1;
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth += 1;
      else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) depth -= 1;
      if (depth > 1 || (depth === 1 && byte !== COMMA && byte !== COLON)) continue;
      const part = bytes.subarray(start, at);
      if (part.some((each) => each > 0x20)) parts.push(new JsonSlice(part));
      if (depth === 0) return parts;
      start = at + 1;
    }
    throw new SyntaxError("the text ends inside a value");
  }
}
