import type { Range, SourceFile } from "../../files/source.js";

export class TemplateSyntaxError extends Error {
  constructor(
    message: string,
    readonly at: Range,
  ) {
    super(message);
  }
}

export type TokenKind = "close" | "word" | "field" | "variable" | "string" | "character" | "number" | "sign";

const LETTERS = String.raw`[\p{L}\p{Nd}_]`;
const NAME = new RegExp(`${LETTERS}*`, "uy");
const ASCII_NAME = /\w*/y;
const PLAIN_FIELDS = /(?:\.[A-Za-z_]\w*){1,32}(?=[ \t\r\n,|:()]|\}\})/y;
const NUMBER =
  /[-+]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][-+]?[\d_]*)?|0[oO][0-7_]*|0[bB][01_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?[\d_]*)?)\w*/y;
const QUOTED = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`|'[^'\\\n]*(?:\\.[^'\\\n]*)*'/y;
const AFTER_NAME = " \t\r\n.,|:()";

export function isSpace(code: number): boolean {
  return code === 32 || code === 10 || code === 9 || code === 13;
}

/** Reads the tokens inside `{{ … }}`, one at a time. */
export class Scanner {
  kind: TokenKind = "close";
  token = "";
  start = 0;
  end = 0;
  /** Where the token before this one ended. */
  previousEnd = 0;
  protected readonly text: string;

  constructor(protected readonly file: SourceFile) {
    this.text = file.text;
  }

  protected fail(message: string, start = this.start, end = this.end): never {
    throw new TemplateSyntaxError(message, { file: this.file, start, end });
  }

  protected get followsSpace(): boolean {
    return this.start > this.previousEnd;
  }

  protected advance(): void {
    const { text } = this;
    let start = (this.previousEnd = this.end);
    while (isSpace(text.charCodeAt(start))) start += 1;
    this.start = start;
    const first = text[start];
    if (first === undefined) this.fail("an action is not closed with }}", this.previousEnd - 1, this.previousEnd);
    if (first === "}" && text[start + 1] === "}") this.take("close", start + 2);
    else if (first === "-" && this.followsSpace && text.startsWith("}}", start + 1)) this.take("close", start + 3);
    else if (first === "$") this.name("variable", start + 1);
    else if (first === "." && !isDigit(text[start + 1])) this.name("field", start + 1);
    else if (first === '"' || first === "`" || first === "'") this.quoted(first);
    else if (first === ":" && text[start + 1] === "=") this.take("sign", start + 2);
    else if ("|(),=".includes(first)) this.take("sign", start + 1);
    else if (isDigit(first) || "+-.".includes(first)) this.take("number", this.endOf(NUMBER, start));
    else this.name("word", start);
  }

  /** Reads on over the fields that touch the last token, as far as they are plain, and gives their names. */
  protected plainFields(): string[] {
    const from = this.end;
    const end = this.text[from] === "." ? this.endOf(PLAIN_FIELDS, from) : from;
    this.end = end;
    return end > from ? this.text.slice(from + 1, end).split(".") : [];
  }

  private take(kind: TokenKind, end: number): void {
    this.kind = kind;
    this.end = end;
    this.token = this.text.slice(this.start, end);
  }

  private endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : from;
  }

  private quoted(quote: string): void {
    const end = this.endOf(QUOTED, this.start);
    if (end === this.start) this.fail("a quoted string is not closed", end, end + 1);
    this.take(quote === "'" ? "character" : "string", end);
  }

  private name(kind: TokenKind, from: number): void {
    let end = this.endOf(ASCII_NAME, from);
    if (this.text.charCodeAt(end) > 127) end = this.endOf(NAME, end);
    const next = this.text[end] ?? " ";
    if (end === this.start || !(AFTER_NAME.includes(next) || this.text.startsWith("}}", end)))
      this.fail(`the character ${JSON.stringify(next)} cannot stand here`, end, end + 1);
    this.take(kind, end);
  }
}

function isDigit(character: string | undefined): boolean {
  return character !== undefined && character >= "0" && character <= "9";
}
