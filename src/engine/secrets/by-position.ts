import { firstIndex } from "../../files/range-index.js";
import { type Range, textOf } from "../../files/source.js";
import type { Body, Expression, ParsedFile, TemplatePart } from "../../hcl/ast.js";
import { attributeOf, childrenOf, itemOf, literalString } from "../../hcl/walk.js";
import type { Module, ModuleFile } from "../../terraform/load/module.js";
import {
  isBlank,
  isCredentialByValue,
  isCredentialKey,
  isCredentialOption,
  isHiddenUnder,
  isKeyOfReference,
  namedByOthers,
  namesCredential,
  NAMING_KEYS,
} from "../../values/credential-names.js";
import { FILE_FUNCTIONS, readsFile, writtenAt } from "./in-code.js";
import { cluesIn, credentialsInText } from "./in-text.js";

/** An entry of a release's `set`, as a block or an object. */
type Setting = (member: "name" | "value") => Expression | undefined;

function valuesOfCredentialNames(settings: readonly Setting[]): Expression[] {
  const named = namedByOthers(settings, (setting, member) => literalString(setting(member)) ?? "");
  return named.flatMap((setting) => setting("value") ?? []);
}

function isComputation(node: TemplatePart): node is Expression {
  return ["call", "access", "reference", "template", "wrapped", "for"].includes(node.kind);
}

/** Collects the literals that stand under a name of a credential, in whatever block. */
class Search {
  readonly found: Range[] = [];
  /** The outermost expressions that compute a credential. */
  readonly computed: Expression[] = [];
  private readonly followed = new Set<Expression>();

  /** With a module, references to its locals and defaults are followed. */
  constructor(
    private readonly module: Module | undefined,
    private readonly hasClue: (range: Range) => boolean,
  ) {}

  inBody(body: Body, isHidden = false): void {
    const name = literalString(attributeOf(body, "name"));
    for (const attribute of body.attributes) {
      const { name: key, expression } = attribute;
      const isValue = key === "value" || key === "default";
      if (!isValue && !this.hasClue(attribute)) continue;
      this.inExpression(
        expression,
        isValue
          ? isHidden || this.isNamed(name)
          : isHiddenUnder(key, false) || isCredentialByValue(key, literalString(expression) ?? ""),
      );
    }
    if (body.blocks.length === 0) return;
    const settings = body.blocks.filter(({ type }) => type === "set");
    for (const value of valuesOfCredentialNames(settings.map((block) => (member) => attributeOf(block, member))))
      this.inExpression(value, true);
    for (const block of body.blocks) {
      if (!this.hasClue(block)) continue;
      const isDeclaration = block.type === "variable" || block.type === "output";
      this.inBody(block, isDeclaration && isCredentialKey(block.labels[0]?.text ?? ""));
    }
  }

  private isNamed(name: string | undefined): boolean {
    return name !== undefined && namesCredential(name);
  }

  /** Without recursion, as a chain of operators can be of any length. */
  private inExpression(expression: Expression, isHidden: boolean): void {
    // Most arguments are plain.
    if (expression.kind === "literal" && !isHidden)
      return typeof expression.value === "string" ? this.inText(expression) : undefined;
    const pending: [TemplatePart, boolean, boolean][] = [[expression, isHidden, false]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, isCredential, isOperand] = next;
      const computes = isCredential && !isOperand && isComputation(node);
      if (computes) this.computed.push(node);
      this.inNode(node, isCredential, (inner, isInnerHidden) =>
        pending.push([inner, isInnerHidden, isOperand || computes]),
      );
    }
  }

  private inNode(
    node: TemplatePart,
    isHidden: boolean,
    visit: (inner: TemplatePart, isHidden: boolean) => unknown,
  ): void {
    switch (node.kind) {
      case "literal":
      case "text":
        if (isHidden && !isBlank(String(node.value))) this.found.push(node);
        else if (node.kind === "literal" && typeof node.value === "string") this.inText(node);
        return;
      case "reference": {
        const written = isHidden && this.module ? writtenAt(node, this.module) : undefined;
        if (!written || this.followed.has(written)) return;
        this.followed.add(written);
        return void visit(written, true);
      }
      case "object": {
        const isNamed = NAMING_KEYS.some((name) => this.isNamed(literalString(itemOf(node, name))));
        for (const { key, value } of node.items) {
          const name = literalString(key) ?? "";
          if (isKeyOfReference(name, (other) => itemOf(node, other) !== undefined)) continue;
          const showsItself = isCredentialByValue(name, literalString(value) ?? "");
          visit(
            value,
            showsItself || (isNamed && name === "value") || isHiddenUnder(name, isHidden) || namesCredential(name),
          );
        }
        return;
      }
      case "tuple": {
        const objects = node.items.filter((item) => item.kind === "object");
        for (const value of valuesOfCredentialNames(objects.map((object) => (member) => itemOf(object, member))))
          visit(value, true);
        for (const [index, item] of node.items.entries()) {
          const followsOption = isCredentialOption(literalString(node.items[index - 1]) ?? "");
          visit(item, isHidden || (followsOption && !literalString(item)?.startsWith("-")));
        }
        return;
      }
      case "conditional":
        for (const side of [node.whenTrue, node.whenFalse]) visit(side, isHidden);
        return;
      default: {
        if (node.kind === "template" && !isHidden) this.inText(node);
        const isFileCall = node.kind === "call" && FILE_FUNCTIONS.test(node.name);
        for (const [index, child] of childrenOf(node).entries()) visit(child, isHidden && !(isFileCall && index === 0));
      }
    }
  }

  private inText({ file, start, end }: Range): void {
    const quote = file.text[start] === '"' ? 1 : 0;
    for (const range of credentialsInText({ file, start: start + quote, end: end - quote })) this.found.push(range);
  }
}

/** Most blocks hold no word that could name a credential, and are passed over. */
function clueFinder({ file, generatedName }: ModuleFile): (range: Range) => boolean {
  // The places of generated code only come near to its text.
  if (generatedName !== undefined) return () => true;
  const clues = cluesIn(file.text);
  return ({ start, end }) => (clues[firstIndex(clues, (offset) => offset >= start)] ?? end) < end;
}

const byFile = new WeakMap<object, WeakMap<ParsedFile, Pick<Search, "found" | "computed">>>();

function searched(parsed: ParsedFile, module: Module | undefined): Pick<Search, "found" | "computed"> {
  const known = byFile.get(module ?? parsed) ?? new WeakMap<ParsedFile, Pick<Search, "found" | "computed">>();
  byFile.set(module ?? parsed, known);
  let result = known.get(parsed);
  if (!result) {
    const hasClue = clueFinder(parsed);
    const search = new Search(module, hasClue);
    search.inBody(parsed);
    result = {
      found: [...search.found, ...parsed.comments.filter(hasClue).flatMap(credentialsInComment)],
      computed: search.computed,
    };
    known.set(parsed, result);
  }
  return result;
}

/** The expressions that stand under a name of a credential, and get it from a file. */
export function credentialsFromFiles(parsed: ParsedFile, module: Module): Expression[] {
  return searched(parsed, module).computed.filter((expression) => readsFile(expression, module));
}

/** The credentials that a Terraform, variable or Terragrunt file shows without being evaluated, in its comments too. */
export function credentialsInCode(parsed: ParsedFile, module?: Module): readonly Range[] {
  return searched(parsed, module).found;
}

/** Prose has colons too, so in a comment only a quoted value, a single word or a URL's login counts. */
function credentialsInComment(comment: Range): Range[] {
  return credentialsInText(comment).filter((it) => /^(["'].*|\S+)$/.test(textOf(it)));
}
