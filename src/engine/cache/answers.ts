import path from "node:path";
import { causeOf, type DirectoryEntry, type EntryKind, type FileSystem } from "../../files/file-system.js";
import { ancestorsOf } from "../../files/paths.js";
import { fullDigestOf } from "../../support/digest.js";

/** What was asked of the disk: a letter for the operation, and then a path that exists. */
export type Question = string;

const ASK = { read: "r", list: "l", kind: "k", realPath: "p", absent: "a" } as const;
const TAG_LENGTH = 3;
/** No disk gives this answer, so what rests on it is never used again. */
const UNSTEADY = "changed while it was read";

export function filesReadIn(questions: readonly Question[]): string[] {
  return questions.flatMap((question) => (question.startsWith(ASK.read) ? question.slice(1) : []));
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

/** What the disk says now to the questions of an earlier run. Each is asked once. */
export class Answers {
  private readonly known = new Map<Question, string>();
  private readonly listings = new Map<string, readonly DirectoryEntry[]>();

  constructor(private readonly files: FileSystem) {}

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

  /** Whether the folder can be listed, and its listing agrees that a path leads nowhere. */
  confirmsAbsence(file: string): boolean {
    const name = path.basename(file);
    return this.listings.get(path.dirname(file))?.every((it) => it.name !== name || it.kind === "other") ?? false;
  }

  private ask(operation: string, subject: string): string {
    if (operation === ASK.read) return fullDigestOf(this.files.read(subject));
    if (operation === ASK.list) return textOfEntries(this.list(subject));
    if (operation === ASK.kind) return String(this.files.kind(subject));
    if (operation === ASK.realPath) return this.files.realPath(subject);
    const [tag, folder] = [subject.slice(0, TAG_LENGTH), subject.slice(TAG_LENGTH)];
    return textOfEntries(this.list(folder).filter(({ name }) => tagOf(name) === tag));
  }

  private list(folder: string): readonly DirectoryEntry[] {
    const entries = this.listings.get(folder) ?? this.files.list(folder);
    this.listings.set(folder, entries);
    return entries;
  }
}

/** A file system that writes down each question with the answer that it gave. */
export class Transcript implements FileSystem {
  readonly answers = new Map<Question, string>();

  constructor(
    private readonly files: FileSystem,
    private readonly earlier: Answers,
  ) {}

  read(file: string): Uint8Array {
    return this.asked(ASK.read, file, () => this.files.read(file), fullDigestOf);
  }

  list(folder: string): DirectoryEntry[] {
    return this.asked(ASK.list, folder, () => this.files.list(folder), textOfEntries);
  }

  kind(file: string): EntryKind | undefined {
    const kind = this.files.kind(file);
    if (kind) this.note(ASK.kind + file, kind);
    else this.noteAbsent(file);
    return kind;
  }

  realPath(file: string): string {
    return this.asked(ASK.realPath, file, () => this.files.realPath(file), String);
  }

  private asked<T>(operation: string, file: string, ask: () => T, textOf: (answer: T) => string): T {
    try {
      const answer = ask();
      this.note(operation + file, textOf(answer));
      return answer;
    } catch (error) {
      if (this.files.kind(file)) this.note(operation + file, failure(error));
      else this.noteAbsent(file);
      throw error;
    }
  }

  /** A path that leads nowhere may be a secret, as in `file(var.key)`. So only the folder that lacks it is named. */
  private noteAbsent(file: string): void {
    const ancestors = ancestorsOf(file);
    const existing = ancestors.findIndex((each, index) => index > 0 && this.files.kind(each));
    const [absent = file, folder = file] = [ancestors[existing - 1], ancestors[existing]];
    if (this.files.kind(folder) !== "directory") return void this.kind(folder);
    const question = ASK.absent + tagOf(path.basename(absent)) + folder;
    const answer = this.earlier.to(question);
    this.note(question, this.earlier.confirmsAbsence(absent) ? answer : UNSTEADY);
  }

  private note(question: Question, answer: string): void {
    this.answers.set(question, (this.answers.get(question) ?? answer) === answer ? answer : UNSTEADY);
  }
}
