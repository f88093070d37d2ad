import path from "node:path";
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver/node.js";
import { OWN_GROUP } from "../engine/own-rules.js";
import type { Edit, Finding, Fix, Location } from "../engine/result.js";
import { printable } from "../report/escape.js";
import { pathOf } from "./buffers.js";
import { diagnosticOf } from "./diagnostics.js";
import { type Places, rangeOf } from "./places.js";
import type { Session, Target } from "./session.js";
import { suppressEdit } from "./suppress-edit.js";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.tfkubelint`;

/** Nothing if an edit is in a half-typed file: it was worked out for another text. */
function workspaceEdit(edits: readonly Edit[], cwd: string, places: Places): WorkspaceEdit | undefined {
  const changes: Record<string, TextEdit[]> = {};
  for (const edit of edits) {
    const file = path.resolve(cwd, edit.file);
    if (places.buffers.halfTyped.has(file)) return undefined;
    (changes[places.uri(file)] ??= []).push({ range: rangeOf(edit), newText: edit.text });
  }
  return edits.length > 0 ? { changes } : undefined;
}

/** A file or a local that the block reads may be read by others too, which only a trial of the fix can tell. */
function staysInBlock({ related }: Finding): boolean {
  return !related.some(({ role }) => role === "block");
}

function touches(a: Location, b: Location): boolean {
  const endsBefore = (first: Location, second: Location): boolean =>
    (first.endLine - second.line || first.endColumn - second.column) < 0;
  return a.file === b.file && !endsBefore(a, b) && !endsBefore(b, a);
}

/** The edits of the safe fixes, each fix whole, without those that touch an earlier one. */
function safeEdits(findings: readonly Finding[], { workspace }: Target, isAskedFor: boolean): Edit[] {
  const safeOf = (some: readonly Finding[]): Fix[] => some.flatMap(({ fix }) => (fix?.safe ? fix : []));
  // An editor asks for all actions whenever the cursor moves, and a trial is too slow for that.
  const fixes = isAskedFor ? workspace.safeAmong(safeOf(findings)) : safeOf(findings.filter(staysInBlock));
  const taken: Edit[] = [];
  for (const { edits } of fixes)
    if (!edits.some((edit) => taken.some((other) => touches(edit, other)))) taken.push(...edits);
  return taken;
}

function quickFixes(finding: Finding, cwd: string, places: Places): CodeAction[] {
  const { fix, rule } = finding;
  const isSafe = fix?.safe === true && staysInBlock(finding);
  const common = { kind: CodeActionKind.QuickFix, diagnostics: [diagnosticOf(finding, cwd, places)] };
  const suppression = OWN_GROUP.rules.some(({ id }) => id === rule)
    ? undefined
    : suppressEdit(finding, cwd, places.buffers);
  return [
    fix && {
      ...common,
      title: printable(fix.title) + (isSafe ? "" : " (check the plan afterwards)"),
      isPreferred: isSafe,
      edit: workspaceEdit(fix.edits, cwd, places),
    },
    suppression && { ...common, title: `Suppress ${rule} here`, edit: workspaceEdit([suppression], cwd, places) },
  ].filter((action) => action !== undefined);
}

export function codeActions(
  { textDocument, range, context }: CodeActionParams,
  session: Session,
  places: Places,
): CodeAction[] {
  const file = pathOf(textDocument.uri);
  if (!file) return [];
  const isAskedFor = (kind: string | undefined): boolean =>
    context.only?.some((prefix) => `${kind}.`.startsWith(`${prefix}.`)) === true;
  const actions = session.all
    .filter((target) => session.reportsOn(target, file))
    .flatMap((target): CodeAction[] => {
      const { cwd, findings } = target;
      const own = findings.filter(({ location }) => path.resolve(cwd, location.file) === file);
      const here = own.filter(
        ({ location }) => location.line - 1 <= range.end.line && range.start.line <= location.endLine - 1,
      );
      const fixAll = {
        kind: FIX_ALL,
        title: "Apply all safe tfkubelint fixes in this file",
        edit: workspaceEdit(safeEdits(own, target, isAskedFor(FIX_ALL)), cwd, places),
      };
      return [...here.flatMap((finding) => quickFixes(finding, cwd, places)), fixAll];
    });
  const isWanted = ({ kind, edit }: CodeAction): boolean => edit !== undefined && (!context.only || isAskedFor(kind));
  // Two workspace folders may offer the same, and an editor would apply every "fix all".
  const keyOf = ({ kind, title, edit }: CodeAction): string => (kind === FIX_ALL ? kind : title + JSON.stringify(edit));
  return [...new Map(actions.filter(isWanted).map((action) => [keyOf(action), action])).values()];
}
