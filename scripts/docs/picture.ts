// Draws docs/output.svg from the coloured output of the command on the example.
import { writeFileSync } from "node:fs";
import path from "node:path";
import XmlBuilder from "fast-xml-builder";
import { main } from "../../src/cli/main.js";

const COLUMNS = 112;
const CELL = { width: 8.4, height: 19 };
const MARGIN = 20;
const FOREGROUND = "#e6edf3";
const DIM = "#8b949e";
const COLOURS: Readonly<Record<string, string>> = { 31: "#ff7b72", 33: "#e3b341", 34: "#79c0ff", 36: "#56d4dd" };

interface Cell {
  readonly char: string;
  readonly fill: string;
  readonly isBold: boolean;
}

/** The rows that a terminal would show. */
function screenOf(output: string): Cell[][] {
  const rows: Cell[][] = [[]];
  let colour: string | undefined;
  let intensity = "22";
  for (const piece of `[22m${output.trimEnd()}`.split("\u001b")) {
    const [, code = "", text = ""] = /^\[(\d+)m(.*)$/s.exec(piece) ?? [];
    if (["1", "2", "22"].includes(code)) intensity = code;
    else colour = COLOURS[code];
    for (const char of text) {
      if (char === "\n" || rows.at(-1)?.length === COLUMNS) rows.push([]);
      if (char !== "\n")
        rows.at(-1)?.push({ char, fill: colour ?? (intensity === "2" ? DIM : FOREGROUND), isBold: intensity === "1" });
    }
  }
  return rows;
}

/** Each word is placed by itself, so that the columns line up in any font. */
function wordsOf(row: readonly Cell[], index: number): object[] {
  const words: (Cell & { column: number; text: string })[] = [];
  row.forEach((cell, column) => {
    const last = words.at(-1);
    if (cell.char === " ") return;
    if (last?.fill === cell.fill && last.column + last.text.length === column) last.text += cell.char;
    else words.push({ ...cell, column, text: cell.char });
  });
  return words.map(({ column, text, fill, isBold }) => ({
    "@x": (MARGIN + column * CELL.width).toFixed(1),
    "@y": MARGIN + 14 + index * CELL.height,
    "@textLength": (text.length * CELL.width).toFixed(1),
    ...(fill !== FOREGROUND && { "@fill": fill }),
    ...(isBold && { "@font-weight": "bold" }),
    "#text": text,
  }));
}

let output = "$ tfkubelint\n";
const print = (text: string): void => void (output += text);
const code = await main([], {
  cwd: path.resolve("examples/shop"),
  out: print,
  err: print,
  colour: true,
  isInteractive: false,
});
if (code !== 1) throw new Error(`the example should have findings:\n${output}`);

const rows = screenOf(output);
const size = {
  "@width": Math.ceil(COLUMNS * CELL.width) + 2 * MARGIN,
  "@height": rows.length * CELL.height + 2 * MARGIN,
};
const svg = {
  "@xmlns": "http://www.w3.org/2000/svg",
  ...size,
  "@viewBox": `0 0 ${size["@width"]} ${size["@height"]}`,
  "@font-family": "ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace",
  "@font-size": 14,
  "@fill": FOREGROUND,
  title: "The findings of tfkubelint in examples/shop",
  rect: { ...size, "@rx": 8, "@fill": "#0d1117" },
  text: rows.flatMap(wordsOf),
};
writeFileSync(
  "docs/output.svg",
  new XmlBuilder({ ignoreAttributes: false, attributeNamePrefix: "@", format: true }).build({ svg }),
);
