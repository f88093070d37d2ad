import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { disk } from "../../src/files/file-system.js";

/** A digest of all that decides what a build finds. The cache uses only the results of a build with the same one. */
export function sourceDigest(): string {
  const files = ["src", "data", "scripts/package"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => path.join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const file of ["package.json", "package-lock.json", "scripts/build.ts", ...files.sort()])
    if (disk.kind(file) === "file") hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}
