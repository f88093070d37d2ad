import { TemplateFailure } from "../../helm/data/data.js";
import { dataOf } from "../../helm/data/from-value.js";
import { textValueOf } from "../../helm/data/to-value.js";
import { Executor } from "../../helm/template/executor.js";
import { Library } from "../../helm/template/library.js";
import { parseTemplate } from "../../helm/template/parser.js";
import { TemplateSyntaxError } from "../../helm/template/scanner.js";
import type { Range } from "../../files/source.js";
import { child, standingAt, mapMembers, textAt, unknownAt, withKeysFilled } from "../../kustomize/nodes.js";
import { concatenate } from "../../values/concatenate.js";
import { copyWith } from "../../values/copy.js";
import { symbolic } from "../../values/symbols.js";
import { isPrimitive, type ObjectValue, string, type StringValue, type Value } from "../../values/value.js";

/** The parameter that tells apart the unknowns of two generators, such as the clusters of two selectors. */
export const SELECTION = " selection";

/** Without Go templates, a parameter's name is its whole path: `path.basename`, `path[0]`, `cluster.name`. */
function flatParameter(parameters: ObjectValue, name: string): Value | undefined {
  const steps = name.replace(/(?<=(^|\.)path)\[(\d+)\]$/, ".segments.$2").split(".");
  const found =
    parameters.entries.get(name) ??
    steps.reduce<Value | undefined>(
      (holder, step) => (holder?.kind === "list" ? holder.items[Number(step)] : child(holder, step)),
      parameters,
    );
  return found?.kind === "object" && steps.at(-1) === "path" ? child(found, "path") : found;
}

/** Fills the parameters of one generated Application into the texts of an ApplicationSet. */
export class Templates {
  private readonly executor = new Executor(new Library(), () => false);

  constructor(
    private readonly usesGo: boolean,
    /** Names the set, so that what it does not know differs from what another does not. */
    private readonly name: string,
    private readonly at: Range,
  ) {}

  filled(value: Value, parameters: ObjectValue): Value {
    if (value.kind === "string") return value.value.includes("{{") ? this.text(value, parameters) : value;
    if (value.kind === "unknown")
      return value.parts?.some((part) => textAt(part)?.includes("{{"))
        ? this.partlyKnown(value, value.parts, parameters)
        : value;
    const inner = mapMembers(value, (member) => this.filled(member, parameters));
    return withKeysFilled(inner, "{{", (key) => this.filled(key, parameters));
  }

  private partlyKnown(whole: Value, parts: readonly Value[], parameters: ObjectValue): Value {
    return standingAt(whole, concatenate(parts.map((part) => this.filled(part, parameters))));
  }

  private text(template: StringValue, parameters: ObjectValue): Value {
    const result = this.usesGo ? this.byGo(template, parameters) : this.byName(template, parameters);
    return standingAt(
      template,
      result.kind === "string" ? copyWith(string(result.value), { marks: result.marks }) : result,
    );
  }

  private byName({ value }: StringValue, parameters: ObjectValue): Value {
    const pieces = value.split(/(\{\{.*?\}\})/s).map((piece, index) => {
      const name = piece.slice(2, -2).trim();
      const found = index % 2 === 1 ? flatParameter(parameters, name) : undefined;
      if (found?.kind === "unknown")
        return found.symbol
          ? found
          : symbolic(`${this.name} {{${name}}}${textAt(parameters, SELECTION) ?? ""}`, "string");
      // Argo CD leaves a name that it does not know as it is.
      return found && isPrimitive(found) ? found : string(piece);
    });
    return concatenate(pieces);
  }

  private byGo(template: StringValue, parameters: ObjectValue): Value {
    try {
      const { main } = parseTemplate({ path: "", text: template.value });
      const text = this.executor.render(main, dataOf(parameters), undefined);
      const result = textValueOf(text, this.at);
      return result.kind === "unknown" && !result.parts ? unknownAt(template) : result;
    } catch (error) {
      // Argo CD has a few functions that Helm lacks.
      if (error instanceof TemplateSyntaxError || error instanceof TemplateFailure) return unknownAt(template);
      throw error;
    }
  }
}
