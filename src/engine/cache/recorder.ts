import path from "node:path";
import type { FileSystem } from "../../files/file-system.js";
import { fullDigestOf } from "../../support/digest.js";
import { Loader, type ParseCache } from "../../terraform/load/loader.js";
import type { Project } from "../run/project.js";
import { Answers, fileReadBy, filesReadIn, type Question, Transcript } from "./answers.js";
import type { Stamps } from "./stamps.js";

/** All that a value was worked out from: what was asked of the disk, and a digest of the answers. */
export interface Basis {
  readonly questions: readonly Question[];
  readonly digest: string;
  /** The same, with the stamps of the files in the place of their contents. It is quicker to check. */
  readonly stampDigest?: string;
}

/** A value, and if it was recorded, what it rests on. */
export interface Worked<T> {
  readonly value: T;
  readonly basis?: Basis;
  /** The files that could not be read or parsed on the way. */
  readonly brokenFiles?: readonly string[];
}

/** With symlinks resolved. */
export function filesReadFor({ questions }: Basis, files: FileSystem): Set<string> {
  return new Set(filesReadIn(questions).map((file) => (files.kind(file) ? files.realPath(file) : file)));
}

/** Works out values, and notes what each one read. Every thread has its own. */
export class Recorder {
  private readonly answers: Answers;
  private readonly trees: ParseCache = new Map();

  /** `stamps` only if the project's files are those on the disk. */
  constructor(
    private readonly project: Project,
    private readonly stamps?: Stamps,
  ) {
    const { files } = project.loader;
    this.answers = new Answers(stamps?.guarding(files) ?? files, project.states);
  }

  /** `inputs` is what the value depends on besides files. It goes only into the digest, as it may hold secrets. */
  record<T>(inputs: unknown, compute: (project: Project) => T): Required<Worked<T>> {
    const { loader } = this.project;
    const transcript = new Transcript(this.answers);
    // A loader that has read nothing, so that all that it needs is noted.
    const fresh = new Loader(transcript, this.trees);
    const value = compute({ ...this.project, loader: fresh, states: transcript });
    for (const [file, problem] of fresh.problems) loader.problems.set(file, problem);
    const { answers } = transcript;
    const questions = [...answers.keys()];
    const stampDigest = this.stampDigestOf(inputs, questions, (question) => answers.get(question) ?? "");
    const basis = { questions, digest: digestOfAll(inputs, [...answers.values()]), stampDigest };
    return { value, basis, brokenFiles: [...fresh.problems.keys()] };
  }

  stillHolds(inputs: unknown, { questions, digest }: Basis): boolean {
    const answers = questions.map((question) => this.answers.to(question));
    return digestOfAll(inputs, answers) === digest;
  }

  /** Nothing if a basis no longer holds. Otherwise the same one, or a copy with the stamps that its files have now. */
  renewed(inputs: unknown, basis: Basis): Basis | undefined {
    const stamped = (): string | undefined =>
      this.stampDigestOf(inputs, basis.questions, (question) => this.answers.to(question));
    if (basis.stampDigest !== undefined && basis.stampDigest === stamped()) return basis;
    if (!this.stillHolds(inputs, basis)) return undefined;
    // The reads may have cost some files their stamps.
    const stampDigest = stamped();
    return stampDigest === undefined ? basis : { ...basis, stampDigest };
  }

  /** Lets go of the syntax trees of a folder, so that memory does not grow with the repository. */
  release(folder: string): void {
    const isInFolder = (file: string): boolean => file.startsWith(folder) && path.dirname(file) === folder;
    for (const file of this.trees.keys()) if (isInFolder(file)) this.trees.delete(file);
    this.answers.forget(isInFolder);
  }

  private stampDigestOf(
    inputs: unknown,
    questions: readonly Question[],
    answerTo: (question: Question) => string,
  ): string | undefined {
    const { stamps } = this;
    if (!stamps) return undefined;
    const answers = questions.map((question) => {
      const file = fileReadBy(question);
      return file === undefined ? answerTo(question) : stamps.of(file);
    });
    return answers.every((answer) => answer !== undefined) ? digestOfAll(inputs, answers) : undefined;
  }
}

function digestOfAll(inputs: unknown, answers: readonly string[]): string {
  return fullDigestOf([JSON.stringify(inputs), ...answers].join("\0"));
}
