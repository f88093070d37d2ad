import { contains, type Range, type SourceFile } from "../../files/source.js";
import type { Expression, For, Reference, TemplateLoop } from "../../hcl/ast.js";
import { parseTemplate } from "../../hcl/parser.js";
import { SyntaxFailure } from "../../hcl/scanner.js";
import { referencesIn, walk } from "../../hcl/walk.js";
import { shapeMarks } from "../../values/marks.js";
import { certainlyHas, member } from "../../values/members.js";
import { EvaluationError, string, type Value } from "../../values/value.js";
import { evaluate } from "./evaluate.js";
import type { Run } from "./run.js";

interface Template {
  readonly expression: Expression;
  /** The first use of each name that no `for` in the template binds. */
  readonly variables: ReadonlyMap<string, Reference>;
}

const templates = new WeakMap<SourceFile, Template>();

function parsed(file: SourceFile): Template {
  const expression = parseTemplate(file);
  const loops: (For | TemplateLoop)[] = [];
  walk(expression, (node) => void ((node.kind === "for" || node.kind === "loop") && loops.push(node)));
  const isBound = (use: Reference): boolean =>
    loops.some(
      (loop) =>
        [loop.keyName, loop.valueName].includes(use.name) && contains(loop, use) && !contains(loop.collection, use),
    );
  const free = referencesIn(expression).filter((use) => !isBound(use));
  return { expression, variables: new Map(free.toReversed().map((use) => [use.name, use])) };
}

/**
 * Renders a template with `variables` as its only names. Terraform's own functions ask for every name that the
 * template holds; the data sources of providers only for those in the branches that are taken.
 */
export function renderTemplate(
  file: SourceFile,
  variables: Value,
  call: Range,
  run: Run,
  needsEveryName: boolean,
): Value {
  // The text of `templatestring` is no file, and has no places of its own.
  const placeOf = (range: Range): Range => (file.path === call.file.path ? call : range);
  let template = templates.get(file);
  try {
    templates.set(file, (template ??= parsed(file)));
  } catch (error) {
    if (!(error instanceof SyntaxFailure)) throw error;
    if (!error.problem.isLimit)
      run.noteFault({ kind: "invalid template", at: placeOf(error.problem), problem: error.message });
    return run.skip(placeOf(error.problem), `the template does not parse: ${error.message}`);
  }
  const given = variables.kind === "object" && variables.extent !== "open" ? variables.entries : undefined;
  const noteMissing = (use: Reference): void =>
    run.noteFault({
      kind: "missing template variable",
      at: placeOf(use),
      marks: shapeMarks(variables),
      name: use.name,
      given: [...(given?.keys() ?? [])],
      call,
    });
  if (given && needsEveryName) for (const [name, use] of template.variables) if (!given.has(name)) noteMissing(use);
  return evaluate(template.expression, {
    run,
    resolve(use) {
      const { name } = use;
      if (given && !given.has(name)) {
        if (!needsEveryName) noteMissing(use);
        throw new EvaluationError(`the template is given no variable "${name}"`);
      }
      run.mayFail ||= !certainlyHas(variables, string(name));
      return { value: member(variables, string(name)), stepsUsed: 0 };
    },
  });
}
