import type { FileSystem } from "../../files/file-system.js";
import type { Seal } from "../../files/sealed.js";
import type { Range, SourceFile } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { copyWith } from "../../values/copy.js";
import { allMarks, deepMarks } from "../../values/marks.js";
import { EvaluationError, type Marks, type Read, unknown, type UnknownValue, type Value } from "../../values/value.js";
import type { CertainFault, InputFault } from "./input-faults.js";

/** How evaluation reaches files. */
export interface FileAccess {
  readonly files: FileSystem;
  /** Nothing if the path leads outside the repository. */
  resolvePath(path: string): string | undefined;
  readSource(path: string): SourceFile;
  readBytes(path: string): Uint8Array;
  /** Whether a resolved path lies in a downloaded module. */
  isDownloaded(path: string): boolean;
}

/** Something that could not be seen, and why. */
export interface Skip {
  readonly at: Range;
  readonly reason: string;
  /** A limit was passed, so the job was not done in full. */
  readonly isLimit: boolean;
  /** For the read of a sealed file. Its path is left out if it is a secret. */
  readonly sealed?: Seal & { readonly file: string | undefined };
}

/** A read of one key, by name, from an attribute of a resource. */
export interface KeyRead {
  readonly from: Read;
  readonly key: Value;
  readonly at: Range;
}

export interface Failure {
  readonly at: Range;
  readonly message: string;
  /** What the failure rests on. */
  readonly marks: Marks | undefined;
}

/** How an evaluation went, for `try`, `can` and the branch of a conditional that is not taken. */
export interface Attempt<T> {
  readonly result: T;
  /** Terraform certainly fails here. */
  readonly failure: Failure | undefined;
  /** It may fail, depending on what is unknown. */
  readonly mayFail: boolean;
  readonly faults: readonly InputFault[] | undefined;
}

/** The state of evaluating one root module. */
export class Run {
  readonly memos = new Map<object, unknown>();
  readonly skips: Skip[] = [];
  readonly keyReads: KeyRead[] = [];
  readonly faults: CertainFault[] = [];
  /** The hashes that were worked out, each with the text that it is of. That text may turn out to hold a secret. */
  readonly hashes = new Map<string, string>();
  /** The files that `fileexists` was asked about. */
  readonly probedFiles = new Set<string>();
  /** The paths of the files that could not be read, because the path is not wholly known. */
  readonly unknownPaths = new Set<UnknownValue>();
  /** Where an unknown picks a key or is compared. They are noted from the first read of an unknown workspace on. */
  choices: { readonly at: Range; readonly chooser: Value; readonly among: Value }[] | undefined;
  depth = 0;
  mayFail = false;
  /** Inside a branch that is evaluated only for its type. */
  isHypothetical = false;
  private failure: Failure | undefined;
  private openFaults: InputFault[] | undefined;
  /** Those of the value that is being settled, without the values that it refers to. */
  private ownSteps = 0;
  private openValues = 0;
  private steps = 0;
  private exhausted = false;

  constructor(
    readonly access: FileAccess,
    /** Calls a function that Terraform does not have. It gives nothing for any other name. */
    readonly ownFunctions?: (name: string, args: readonly Value[]) => Value | undefined,
  ) {}

  spend(steps: number): void {
    this.steps += steps;
    this.ownSteps += steps;
    if (this.steps > LIMITS.stepsPerRoot)
      throw new LimitError("the number of evaluation steps in one root", LIMITS.stepsPerRoot);
    if (this.ownSteps > LIMITS.stepsPerValue && this.openValues > 0)
      throw new LimitError("the number of evaluation steps for one value", LIMITS.stepsPerValue);
  }

  skip(at: Range, reason: string, sealed?: Skip["sealed"]): UnknownValue {
    this.mayFail = true;
    if (!this.isHypothetical) this.skips.push({ at, reason, isLimit: false, sealed });
    return unknown(reason);
  }

  noteChoice(at: Range, chooser: Value | undefined, among: Value | undefined): void {
    if (chooser?.kind === "unknown" && among && among.kind !== "unknown") this.choices?.push({ at, chooser, among });
  }

  noteFault(fault: InputFault): void {
    (this.openFaults ??= []).push(fault);
  }

  /** Runs one operation. If it fails, the failure is noted and the result is unknown. */
  guard(at: Range, operands: readonly Value[], operation: () => Value): Value {
    try {
      return operation();
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      const failed = this.fail(at, error.message, operands);
      return error.code ? copyWith(failed, { term: { kind: "failure", code: error.code } }) : failed;
    }
  }

  fail(at: Range, message: string, operands: readonly Value[] = []): UnknownValue {
    const marks = allMarks(operands, deepMarks);
    this.failure ??= { at, message, marks };
    return copyWith(unknown(message), { marks });
  }

  /** Passes on what an attempt caught. */
  adopt({ failure, mayFail, faults }: Attempt<unknown>): void {
    faults?.forEach((fault) => this.noteFault(fault));
    this.failure ??= failure;
    this.mayFail ||= mayFail;
  }

  attempt<T>(evaluation: () => T): Attempt<T> {
    const { failure, mayFail, openFaults } = this;
    this.openFaults = undefined;
    this.failure = undefined;
    this.mayFail = false;
    try {
      return { result: evaluation(), failure: this.failure, mayFail: this.mayFail, faults: this.openFaults };
    } finally {
      this.failure = failure;
      this.mayFail = mayFail;
      this.openFaults = openFaults;
    }
  }

  /** Evaluates a local, an output or an argument: failures and limits end here, as an unknown and a skip. */
  settle(at: Range, evaluation: () => Value): Value {
    const { depth, isHypothetical, ownSteps, failure, mayFail, openFaults } = this;
    this.isHypothetical = this.mayFail = false;
    this.failure = this.openFaults = undefined;
    this.ownSteps = 0;
    this.openValues += 1;
    try {
      return evaluation();
    } catch (error) {
      if (error instanceof EvaluationError) this.fail(at, error.message);
      else if (error instanceof LimitError) this.notePassedLimit(at, error);
      else throw error;
      return copyWith(unknown(error.message), { at });
    } finally {
      this.noteOutcome(at);
      this.depth = depth;
      this.isHypothetical = isHypothetical;
      this.ownSteps = ownSteps;
      this.openValues -= 1;
      this.failure = failure;
      this.mayFail = mayFail;
      this.openFaults = openFaults;
    }
  }

  private noteOutcome(usedAt: Range): void {
    const { failure, openFaults } = this;
    if (failure) this.skips.push({ at: failure.at, reason: failure.message, isLimit: false });
    if (openFaults) for (const fault of openFaults) this.faults.push({ ...fault, usedAt });
  }

  notePassedLimit(at: Range, error: LimitError): void {
    // Once the steps are spent, everything after fails alike.
    if (!this.exhausted) this.skips.push({ at, reason: error.message, isLimit: true });
    this.exhausted = this.steps > LIMITS.stepsPerRoot;
  }

  noteRead(collection: Value, key: Value, at: Range): void {
    if (this.isHypothetical) return;
    if (collection.read) this.keyReads.push({ from: collection.read, key, at });
  }
}
