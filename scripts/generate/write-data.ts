import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** JSON with one line to each member down to `depth`: small, and still readable in a diff. */
function lines(value: unknown, depth: number): string {
  if (depth === 0 || typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[\n${value.map((item) => lines(item, depth - 1)).join(",\n")}\n]`;
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${lines(member, depth - 1)}`);
  return `{\n${members.join(",\n")}\n}`;
}

export async function writeData(name: string, value: unknown, depth: number): Promise<void> {
  const file = fileURLToPath(new URL(`../../data/${name}`, import.meta.url));
  const content = `${lines(value, depth)}\n`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content);
  console.log(`data/${name}: ${Math.ceil(content.length / 1024)} KiB`);
}
