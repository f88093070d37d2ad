import { checkLength, isWhollyKnown, primitiveText, sortedEntries, type Value } from "../value.js";

// Terraform's output is compared and hashed, so it must match to the byte. No library lays YAML out as it does.

const LINE_WIDTH = 80;
const LONGEST_SIMPLE_KEY = 128;
const UNUSUAL = /[^\t\n -~\u00a1-\u2027\u202a-\ud7ff]/;

class Writer {
  text = "";
  private lineStart = 0;
  /** A document that is one plain scalar gets an end-of-document line. */
  needsEnd = false;
  /** It met something whose layout is not reproduced here. */
  unsure = false;

  private newLine(indent: number): void {
    checkLength(this.text.length + indent);
    this.lineStart = this.text.length + 1;
    this.text += `\n${" ".repeat(indent)}`;
  }

  private quoted(text: string, indent: number): void {
    this.text += '"';
    const escaped = JSON.stringify(text).slice(1, -1);
    for (const [index, unit] of escaped.split("").entries()) {
      const inside = index > 0 && index < escaped.length - 1 && escaped[index - 1] !== " ";
      if (unit === " " && inside && this.text.length - this.lineStart > LINE_WIDTH) {
        this.newLine(indent);
        if (escaped[index + 1] === " ") this.text += "\\";
      } else this.text += unit;
    }
    this.text += '"';
  }

  private literal(text: string, indent: number): void {
    const keepsEnd = text === "\n" || text.endsWith("\n\n");
    this.text += `|${/^[ \n]/.test(text) ? "2" : ""}${keepsEnd ? "+" : text.endsWith("\n") ? "" : "-"}`;
    for (const line of text.replace(/\n$/, "").split("\n")) {
      this.newLine(line ? indent : 0);
      this.text += line;
    }
  }

  /** `indent` is that of the node's own lines. */
  write(value: Value, indent: number): void {
    if (value.kind === "list" && value.items.length > 0) {
      for (const [index, item] of value.items.entries()) {
        if (index > 0) this.newLine(indent);
        this.text += "- ";
        this.write(item, indent + 2);
      }
    } else if (value.kind === "object" && value.entries.size > 0) {
      for (const [index, [key, member]] of sortedEntries(value).entries()) {
        this.unsure ||= UNUSUAL.test(key) || key.includes("\n") || Buffer.byteLength(key) > LONGEST_SIMPLE_KEY;
        if (index > 0) this.newLine(indent);
        this.text += `${JSON.stringify(key)}:`;
        const inner = member.kind === "list" ? indent : indent + 2;
        if ("size" in member && member.size > 1) this.newLine(inner);
        else this.text += " ";
        this.write(member, inner);
      }
    } else if (value.kind === "string") {
      this.unsure ||= UNUSUAL.test(value.value);
      if (value.value.includes("\n") && !/\t| \n| $/.test(value.value)) this.literal(value.value, indent || 2);
      else this.quoted(value.value, indent || 2);
    } else if (value.kind === "list" || value.kind === "object") {
      this.text += value.kind === "list" ? "[]" : "{}";
    } else {
      this.needsEnd = this.text === "";
      this.text += value.kind === "number" || value.kind === "bool" ? primitiveText(value) : "null";
    }
  }
}

/** The text that `yamlencode` gives, if that is certain. */
export function encodeYaml(value: Value): string | undefined {
  if (!isWhollyKnown(value)) return undefined;
  const writer = new Writer();
  writer.write(value, 0);
  return writer.unsure ? undefined : `${writer.text}\n${writer.needsEnd ? "...\n" : ""}`;
}
