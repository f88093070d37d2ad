import fs from "node:fs";
import path from "node:path";

/**
 * Makes a folder and those above it. `mode` is for the last one only. Node's own `recursive` tries for ever where a disk
 * answers "does not exist" to a new folder, as /proc does.
 */
export function makeFolders(folder: string, mode?: number): void {
  const above = path.dirname(folder);
  if (above !== folder && !fs.existsSync(above)) makeFolders(above);
  try {
    fs.mkdirSync(folder, { mode });
  } catch (error) {
    if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

export function temporaryFor(file: string, tag: string): string {
  return path.join(path.dirname(file), `.${path.basename(file)}.${tag}.tmp`);
}

/**
 * Writes the next text of a file to a temporary beside it, with the file's mode and owner.
 * `newMode` is for a file that does not exist yet.
 */
export function stage(file: string, temporary: string, text: string | Uint8Array, newMode?: number): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  const descriptor = fs.openSync(temporary, "wx", existing?.mode ?? newMode);
  try {
    fs.writeFileSync(descriptor, text);
    // Root, as in a container, must not leave files that the user cannot change.
    const owner = existing ?? (process.getuid?.() === 0 ? fs.statSync(path.dirname(file)) : undefined);
    try {
      if (owner) fs.fchownSync(descriptor, owner.uid, owner.gid);
    } catch {
      // Only root may give a file away. A caller that needs the same owner compares the two files.
    }
    if (existing) fs.fchmodSync(descriptor, existing.mode);
    fs.fsyncSync(descriptor);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Replaces a file whole or not at all. A symlink to it stays a symlink. `tag` ends the temporary's name; the default
 * is random, because runs in two containers can have the same process id.
 */
export function writeFileAtomically(
  file: string,
  text: string | Uint8Array,
  tag: string = Math.random().toString(36).slice(2),
  newMode?: number,
): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout, cannot be replaced.
  if (existing?.isFile() === false) return fs.writeFileSync(file, text);
  const target = existing ? fs.realpathSync(file) : file;
  const temporary = temporaryFor(target, tag);
  stage(target, temporary, text, newMode);
  try {
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}
