import path from "node:path";
import { causeOf, type DirectoryEntry, type EntryKind, type FileSystem } from "../../files/file-system.js";
import { RememberingFileSystem } from "../../files/remembering.js";
import { fullDigestOf } from "../../support/digest.js";
import { groupBy } from "../../support/group-by.js";
import type { StateName } from "../../terraform/state-names.js";
import type { States } from "../states/state-index.js";

/** What was asked of the disk: a letter for the operation, and then a path that exists, or the name of a state. */
export type Question = string;

const ASK = { read: "r", list: "l", kind: "k", realPath: "p", absent: "a", state: "s" } as const;
const TAG_LENGTH = 3;
/** No disk gives this answer, so what rests on it is never used again. */
const UNSTEADY = "changed while it was read";

export function fileReadBy(question: Question): string | undefined {
  return question.startsWith(ASK.read) ? question.slice(1) : undefined;
}

export function filesReadIn(questions: readonly Question[]): string[] {
  return questions.flatMap((question) => fileReadBy(question) ?? []);
}

/** Twelve bits of a name: enough to notice that it has come, and too few to tell it. Some disks ignore case. */
function tagOf(name: string): string {
  const folded = name.normalize().toLowerCase();
  let tag = 0;
  for (let index = 0; index < folded.length; index += 1) tag = (tag * 31 + folded.charCodeAt(index)) % 4093;
  return tag.toString(16).padStart(TAG_LENGTH, "0");
}

function textOfEntries(entries: readonly DirectoryEntry[]): string {
  return entries
    .map(({ name, kind, isSymlink }) => `${name}/${kind}/${isSymlink}`)
    .sort()
    .join("/");
}

function failure(error: unknown): string {
  return `fails: ${causeOf(error)}`;
}

/** Past this, the contents that are kept for other roots are let go. */
const MOST_KEPT_BYTES = 8 * 1024 * 1024;

interface Content {
  readonly bytes: Uint8Array;
  readonly digest: string;
}

/** What the disk says now, to this run's roots and to the questions of an earlier run. Each is asked once. */
export class Answers {
  readonly files: FileSystem;
  private readonly known = new Map<Question, string>();
  private readonly absences = new Map<string, readonly [Question, string]>();
  private readonly contents = new Map<string, Content>();
  private readonly entriesByTag = new Map<string, ReadonlyMap<string, readonly DirectoryEntry[]>>();
  private keptBytes = 0;

  constructor(
    files: FileSystem,
    readonly states: States,
  ) {
    this.files = new RememberingFileSystem(files);
  }

  to(question: Question): string {
    let answer = this.known.get(question);
    if (answer === undefined) {
      try {
        answer = this.ask(question.charAt(0), question.slice(1));
      } catch (error) {
        answer = failure(error);
      }
      this.known.set(question, answer);
    }
    return answer;
  }

  /** Many roots read the same files. They get the same bytes, so that what is made of those can be shared too. */
  contentOf(file: string): Content {
    let content = this.contents.get(file);
    if (!content) {
      const bytes = this.files.read(file);
      content = { bytes, digest: fullDigestOf(bytes) };
      this.keptBytes += bytes.length;
      if (this.keptBytes > MOST_KEPT_BYTES) this.forget(() => true);
      else this.contents.set(file, content);
    }
    return content;
  }

  forget(isUnwanted: (file: string) => boolean): void {
    this.keptBytes = 0;
    for (const [file, { bytes }] of this.contents)
      if (isUnwanted(file)) this.contents.delete(file);
      else this.keptBytes += bytes.length;
  }

  /** A path that leads nowhere may be a secret, as in `file(var.key)`. So only the folder that lacks it is named. */
  absenceOf(file: string): readonly [Question, string] {
    let absence = this.absences.get(file);
    if (!absence) this.absences.set(file, (absence = this.findAbsence(file)));
    return absence;
  }

  private findAbsence(file: string): readonly [Question, string] {
    const folder = path.dirname(file);
    const kind = this.files.kind(folder);
    if (!kind && folder !== file) return this.absenceOf(folder);
    if (kind !== "directory") return [ASK.kind + folder, String(kind)];
    const name = path.basename(file);
    const question = ASK.absent + tagOf(name) + folder;
    try {
      const isListed = this.files.list(folder).some((entry) => entry.name === name && entry.kind !== "other");
      return [question, isListed ? UNSTEADY : this.to(question)];
    } catch {
      return [question, UNSTEADY];
    }
  }

  private ask(operation: string, subject: string): string {
    if (operation === ASK.read) return fullDigestOf(this.files.read(subject));
    if (operation === ASK.state) return this.states.writersOf(subject).join("\0");
    if (operation === ASK.list) return textOfEntries(this.files.list(subject));
    if (operation === ASK.kind) return String(this.files.kind(subject));
    if (operation === ASK.realPath) return this.files.realPath(subject);
    const [tag, folder] = [subject.slice(0, TAG_LENGTH), subject.slice(TAG_LENGTH)];
    const byTag = this.entriesByTag.get(folder) ?? groupBy(this.files.list(folder), ({ name }) => tagOf(name));
    this.entriesByTag.set(folder, byTag);
    return textOfEntries(byTag.get(tag) ?? []);
  }
}

/** A file system that writes down each question with the answer that it gave. */
export class Transcript implements FileSystem, States {
  readonly answers = new Map<Question, string>();

  private readonly files: FileSystem;

  constructor(private readonly disk: Answers) {
    this.files = disk.files;
  }

  read(file: string): Uint8Array {
    const { bytes, digest } = this.asked(ASK.read, file, () => this.disk.contentOf(file));
    this.note(ASK.read + file, digest);
    return bytes;
  }

  list(folder: string): DirectoryEntry[] {
    const entries = this.asked(ASK.list, folder, () => this.files.list(folder));
    this.note(ASK.list + folder, this.disk.to(ASK.list + folder));
    return entries;
  }

  kind(file: string): EntryKind | undefined {
    const kind = this.files.kind(file);
    if (kind) this.note(ASK.kind + file, kind);
    else this.note(...this.disk.absenceOf(file));
    return kind;
  }

  realPath(file: string): string {
    const real = this.asked(ASK.realPath, file, () => this.files.realPath(file));
    this.note(ASK.realPath + file, real);
    return real;
  }

  /** A failure is an answer too. */
  private asked<T>(operation: string, file: string, ask: () => T): T {
    try {
      return ask();
    } catch (error) {
      if (this.files.kind(file)) this.note(operation + file, failure(error));
      else this.note(...this.disk.absenceOf(file));
      throw error;
    }
  }

  /** So a root rests on who writes a state, and not on every file that was searched for that. */
  writersOf(name: StateName): readonly string[] {
    this.note(ASK.state + name, this.disk.to(ASK.state + name));
    return this.disk.states.writersOf(name);
  }

  private note(question: Question, answer: string): void {
    const earlier = this.answers.get(question);
    if (earlier !== answer) this.answers.set(question, earlier === undefined ? answer : UNSTEADY);
  }
}
