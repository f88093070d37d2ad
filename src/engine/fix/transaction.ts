import fs from "node:fs";
import { causeOf } from "../../files/file-system.js";
import { relativePath } from "../../files/paths.js";
import { stage, temporaryFor, writeFileAtomically } from "../../files/write-file.js";
import { UsageError } from "../result.js";
import { type Journal, JournalFile, type Replacement, TEMPORARY_TAG } from "./journal.js";

export interface WriteContext {
  readonly cwd: string;
  readonly repository: string;
  readonly tell: (message: string) => void;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const ANY_WRITE_BIT = 0o222;
const RERUN = "Run the same command again to finish";
const BLOCKER = `# tfkubelint was interrupted while it changed this module, and a plan could now destroy live objects.
# The next line stops Terraform on purpose. Run the same tfkubelint command again: it finishes, and removes this file.
tfkubelint_has_not_finished = true
`;

function textOnDisk(file: string): string | undefined {
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
}

/** While a signal has a listener, Node does not end the process, and synchronous work runs to its end. */
function uninterrupted(work: () => void): void {
  const ignore = (): void => undefined;
  for (const signal of SIGNALS) process.on(signal, ignore);
  try {
    work();
  } finally {
    for (const signal of SIGNALS) process.off(signal, ignore);
  }
}

/** Runs one step, and names the file if it fails. */
function writing(file: string, { cwd }: WriteContext, step: () => void): void {
  try {
    step();
  } catch (error) {
    throw new UsageError(`${relativePath(cwd, file)} cannot be written: ${causeOf(error)}`);
  }
}

/** A rename would replace a read-only file, or another user's, without a word. So this checks for both. */
function prepare({ file, after }: Replacement): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (existing && (existing.mode & ANY_WRITE_BIT) === 0) throw new Error("it is read-only");
  if (existing) fs.accessSync(file, fs.constants.W_OK);
  stage(file, temporaryFor(file, TEMPORARY_TAG), after);
  const staged = fs.statSync(temporaryFor(file, TEMPORARY_TAG));
  if (existing && (staged.uid !== existing.uid || staged.gid !== existing.gid))
    throw new Error("it belongs to another user or group, and replacing it would change that");
}

function replace({ file, before }: Replacement): void {
  if (textOnDisk(file) !== before) throw new Error("it changed on disk while tfkubelint ran");
  fs.renameSync(temporaryFor(file, TEMPORARY_TAG), file);
}

function restore({ file, before, after }: Replacement): void {
  if (textOnDisk(file) !== after) throw new Error("it changed on disk while tfkubelint ran");
  if (before === undefined) fs.rmSync(file);
  else writeFileAtomically(file, before, TEMPORARY_TAG);
}

/** A link under this name could lead the write to any file. */
function refuseExisting(file: string): void {
  if (fs.lstatSync(file, { throwIfNoEntry: false })) throw new Error("it exists already; delete it");
}

function cleanUp(journal: Pick<Journal, "replacements" | "blockers">, { cwd, repository }: WriteContext): void {
  const record = new JournalFile(repository);
  // What stands under a blocker's name is deleted only if it is our text.
  const blockers = journal.blockers.filter((blocker) => (textOnDisk(blocker) ?? BLOCKER) === BLOCKER);
  try {
    record.remove({ ...journal, blockers });
  } catch (error) {
    const name = relativePath(cwd, (error as NodeJS.ErrnoException).path ?? record.path);
    throw new UsageError(`the temporary file ${name} cannot be removed: ${causeOf(error)}. ${RERUN}`);
  }
}

/** Undoes in reverse order, so that every state on the way back is one that was safe on the way there. */
function undo(done: readonly Replacement[], journal: Journal, failure: string, context: WriteContext): never {
  try {
    for (const replacement of done.toReversed()) writing(replacement.file, context, () => restore(replacement));
    cleanUp(journal, context);
  } catch (error) {
    throw new UsageError(`${failure}\nSome files are changed and cannot be put back: ${causeOf(error)}\n${RERUN}`);
  }
  throw new UsageError(`${failure}. No file was changed`);
}

/** This run stood still for so long that another has dealt with its journal. */
class TakenOver extends UsageError {}

/** Makes all the replacements or none, and then tells the journal's message. */
export function writeAll(journal: Journal, context: WriteContext): void {
  const { replacements, blockers, message } = journal;
  if (replacements.length === 0) return context.tell(message);
  const record = new JournalFile(context.repository);
  const step = (file: string, work: () => void): void => {
    if (!record.touch()) throw new TakenOver(`another run of tfkubelint has taken over. ${RERUN}`);
    writing(file, context, work);
  };
  uninterrupted(() => {
    try {
      for (const blocker of blockers) writing(blocker, context, () => refuseExisting(blocker));
      writing(record.lock, context, () => record.takeLock());
    } catch (error) {
      throw new UsageError(`${causeOf(error)}. No file was changed`);
    }
    const done: Replacement[] = [];
    try {
      writing(record.path, context, () => record.save(journal));
      for (const replacement of replacements) step(replacement.file, () => prepare(replacement));
      for (const blocker of blockers) step(blocker, () => writeFileAtomically(blocker, BLOCKER, TEMPORARY_TAG));
      for (const replacement of replacements) {
        step(replacement.file, () => replace(replacement));
        done.push(replacement);
      }
    } catch (error) {
      if (error instanceof TakenOver) throw error;
      undo(done, journal, causeOf(error), context);
    }
    context.tell(message);
    cleanUp(journal, context);
  });
}

/** Goes forward and never back, because a root whose files were complete may have been applied since. */
function finish(record: JournalFile, { replacements, message }: Journal, context: WriteContext): void {
  const texts = replacements.map(({ file }) => textOnDisk(file));
  if (texts[0] === replacements[0]?.before && replacements.every(({ after }, index) => texts[index] !== after)) return;
  // Files are replaced in order. So an edit to one before the last replaced file was made on top of the new text.
  const last = replacements.findLastIndex(({ after }, index) => texts[index] === after);
  const edited = replacements.find(({ before }, index) => index > last && texts[index] !== before);
  if (edited) {
    throw new UsageError(
      `an interrupted run cannot be finished, because ${relativePath(context.cwd, edited.file)} has changed since.\n` +
        `Undo that change and run the same command again. Or ${startOver(record.path, context)}`,
    );
  }
  for (const { file, after } of replacements.filter(({ before }, index) => texts[index] === before)) {
    record.touch();
    writing(file, context, () => {
      fs.rmSync(temporaryFor(file, TEMPORARY_TAG), { force: true });
      writeFileAtomically(file, after, TEMPORARY_TAG);
    });
  }
  context.tell(`Finished a run that was interrupted.\n${message}`);
}

function startOver(journal: string, { cwd }: WriteContext): string {
  return (
    'start over: undo what that run changed ("git status" lists it, with any new tfkubelint-*.tf and .tmp files), ' +
    `delete ${relativePath(cwd, journal)}, and run the command again`
  );
}

/** What a killed run in this checkout left to do. Throws a `UsageError` for a journal from anywhere else. */
export function interruptedRun(context: WriteContext): Journal | undefined {
  const record = new JournalFile(context.repository);
  record.waitForWriter();
  const journal = record.read();
  const foreign = record.namesakes().find((file) => !journal || file !== record.path);
  if (foreign === undefined) return journal;
  throw new UsageError(
    `${relativePath(context.cwd, foreign)} is not obeyed, because this release did not write it in this checkout. No file was changed.\n` +
      "If it came with a commit or a copy, delete it.\n" +
      `If a run of yours was interrupted, ${startOver(foreign, context)}`,
  );
}

/** Completes what a killed run had begun to write, and removes its temporary files. */
export function finishInterruptedRun(context: WriteContext): void {
  const record = new JournalFile(context.repository);
  const journal = interruptedRun(context);
  if (!record.isLocked) return;
  uninterrupted(() => {
    if (journal) finish(record, journal, context);
    cleanUp(journal ?? { replacements: [], blockers: [] }, context);
  });
}
