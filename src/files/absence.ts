import fs from "node:fs";
import path from "node:path";
import type { FileSystem } from "./file-system.js";
import { makeFolders, writeFileAtomically } from "./write-file.js";

/** A repository's clear answer that something does not exist. It is kept in the cache, where the download would be. */
export interface Absence {
  /** The repository has nothing of that name, or not that version of it. */
  readonly lacks: "name" | "version";
  /** The nearest name or version that it has. */
  readonly nearest?: string;
  /** The server may give the same answer for what a login is not allowed to see. */
  readonly mayBeHidden?: boolean;
}

export const ABSENT = ".absent.json";

/** A damaged record counts as none. */
export function readAbsence(files: FileSystem, file: string): Absence | undefined {
  if (files.kind(file) !== "file") return undefined;
  try {
    const text = new TextDecoder().decode(files.read(file));
    const { lacks, nearest, mayBeHidden } = JSON.parse(text) as Record<keyof Absence, unknown>;
    if (lacks !== "name" && lacks !== "version") return undefined;
    return { lacks, nearest: typeof nearest === "string" ? nearest : undefined, mayBeHidden: mayBeHidden === true };
  } catch {
    return undefined;
  }
}

/** Puts the latest answer in the place of an earlier one. Without a clear answer, none is kept. */
export function keepAbsence(file: string, absence: Absence | undefined): void {
  try {
    if (!absence) return fs.rmSync(file, { force: true });
    makeFolders(path.dirname(file));
    writeFileAtomically(file, `${JSON.stringify(absence)}\n`);
  } catch {
    // The line about the failed download tells the same.
  }
}
