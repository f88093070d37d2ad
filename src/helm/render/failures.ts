import type { Range, SourceFile } from "../../files/source.js";
import { joinMarks } from "../../values/marks.js";
import type { Marks, Value } from "../../values/value.js";
import { type Guard, TemplateFailure, Text } from "../data/data.js";
import { assumedPart, marksOf, sourceOf } from "../data/trace.js";
import type { YamlError } from "../yaml/errors.js";
import type { Target } from "./capabilities.js";

/** Why Helm certainly cannot render the chart with these values. */
export interface RenderFailure extends Partial<Pick<TemplateFailure, "mismatch" | "wanted">> {
  readonly kind: TemplateFailure["kind"] | "yaml";
  readonly message: string;
  /** In the template. */
  readonly at: Range | undefined;
  readonly template: string;
  /** The user's value that is at fault. */
  readonly culprit: Value | undefined;
  readonly switches: readonly Value[];
  readonly marks: Marks | undefined;
  /** One of the other targets, on which the template does not fail. */
  readonly passesOn?: Target;
}

export function failureOf(error: TemplateFailure, template: string): RenderFailure {
  const { kind, message, mismatch, wanted, at, guard } = error;
  const source = sourceOf(error.culprit);
  const marks = joinMarks(guard?.marks, assumedPart(marksOf(error.culprit)));
  return {
    kind,
    message,
    mismatch,
    wanted,
    at,
    template,
    culprit: source?.at && source,
    switches: guard?.switches ?? [],
    marks,
  };
}

export function encodingFailure(file: SourceFile, template: string, guard: Guard | undefined): RenderFailure {
  const failure = new TemplateFailure("is saved as UTF-16, and Helm finds {{ … }} only in UTF-8");
  return failureOf(Object.assign(failure, { at: { file, start: 0, end: 0 }, guard }), template);
}

export function notAnObject(document: Text, kind: string, template: string): RenderFailure {
  const { at, guard } = document.pieces.find(({ text }) => text !== "") ?? {};
  const what = kind === "list" ? "a list" : "plain text";
  const failure = new TemplateFailure(`gives a document that is ${what}, and not an object`, document, "shape");
  return failureOf(Object.assign(failure, { at: at && { ...at, end: at.start }, guard }), template);
}

export function yamlFailure({ message, pieces }: YamlError, template: string): RenderFailure {
  const line = new Text(pieces);
  return {
    kind: "yaml",
    message,
    at: pieces.findLast((piece) => piece.at)?.at,
    template,
    culprit: pieces.findLast(({ source }) => source?.at)?.source,
    switches: pieces.at(-1)?.guard?.switches ?? [],
    marks: assumedPart(marksOf(line)),
  };
}
