import fs from "node:fs";
import path from "node:path";

/** Replaces a file whole or not at all. It keeps its mode, and a symlink to it stays a symlink. */
export function writeFileAtomically(file: string, content: string): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout, cannot be replaced.
  if (existing && !existing.isFile()) return fs.writeFileSync(file, content);
  const target = existing ? fs.realpathSync(file) : file;
  const temporary = path.join(path.dirname(target), `.${path.basename(target)}.${process.pid}.tmp`);
  try {
    fs.writeFileSync(temporary, content, { flag: "wx", mode: existing?.mode, flush: true });
    if (existing) fs.chmodSync(temporary, existing.mode);
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}
