// The trust policy of an IAM role, however it is written.
import { groupBy } from "../../support/group-by.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { concatenate } from "../../values/concatenate.js";
import { followFrom } from "../../values/conditions.js";
import { EvaluationError, string, unknown, type Value } from "../../values/value.js";
import { decodeYaml } from "../../values/yaml/decode.js";
import { encodedValue } from "../../values/yaml/round-trip.js";
import { HOLE, pattern } from "../api/names.js";
import type { Field } from "../model/field.js";
import { fieldIn, ownerOf } from "../sources/resource-owner.js";
import { sourceOf } from "./resources.js";

export const POD_IDENTITY = "pods.eks.amazonaws.com";

/** One value, or a list of them. */
export interface Texts {
  readonly items: readonly Field[];
  readonly isComplete: boolean;
}

/** A condition on the `sub` claim of a token. */
export interface SubjectTest extends Texts {
  /** With StringLike, `*` and `?` stand for any text. */
  readonly takesPatterns: boolean;
}

/** A statement that may allow something. All its conditions must hold, so those that are not seen only narrow it. */
export interface Statement {
  readonly actions: Texts;
  readonly services: Texts;
  readonly subjects: readonly SubjectTest[];
}

const SUBJECT_TEST = /^(For(AnyValue|AllValues):)?String(Equals|Like)(IfExists)?$/;

function textsOf(field: Field): Texts {
  if (field.value.kind === "list") return { items: field.items(), isComplete: field.isComplete };
  return { items: field.isAbsent ? [] : [field], isComplete: field.value.kind !== "object" };
}

interface Condition {
  readonly operator: string | undefined;
  readonly key: Value;
  readonly values: Field;
  /** It is there whenever its statement is. */
  readonly isCertain: boolean;
}

/** The provider merges the values of conditions with one operator and key. In an object, a later key replaces an earlier. */
function subjectTests(conditions: readonly Condition[]): SubjectTest[] {
  const possible = conditions.filter(({ key }) => [":sub", HOLE].some((end) => pattern(key).endsWith(end)));
  if (possible.some(({ operator }) => operator === undefined)) return [];
  return [...groupBy(possible, ({ operator = "" }) => operator)].flatMap(([operator, alike]) => {
    const isTested = alike.some(({ key, isCertain }) => isCertain && pattern(key).endsWith(":sub"));
    if (!isTested || !SUBJECT_TEST.test(operator)) return [];
    const texts = alike.map(({ values }) => textsOf(values));
    return {
      items: texts.flatMap(({ items }) => items),
      isComplete: texts.every(({ isComplete }) => isComplete),
      takesPatterns: operator.includes("Like"),
    };
  });
}

function statementInJson(statement: Field): Statement {
  const conditions = statement
    .get("Condition")
    .entries()
    .flatMap(([operator, tests]) => {
      const named = tests.entries().map(([key, values]) => [string(key), values] as const);
      const unnamed = tests.value.kind === "object" ? (tests.value.unnamed ?? []) : [];
      return [...named, ...unnamed.map(([key, values]) => [key, tests.with(values)] as const)].map(([key, values]) => {
        return { operator, key, values, isCertain: !tests.value.when && !values.value.when };
      });
    });
  const [actions, principal] = [statement.get("Action"), statement.get("Principal")];
  return {
    actions: actions.isAbsent ? textsOf(actions.with(unknown())) : textsOf(actions),
    services: textsOf(principal.value.kind === "object" ? principal.get("Service") : principal.with(unknown())),
    subjects: statement.get("Condition").value.kind === "object" ? subjectTests(conditions) : [],
  };
}

function statementInBlock(statement: Field): Statement {
  const [actions, principals] = [statement.get("actions"), statement.get("principals")];
  const services = principals
    .items()
    .filter((one) => one.get("type").compare("Service") !== "different")
    .map((one) => textsOf(one.get("identifiers")));
  const conditions = statement
    .get("condition")
    .items()
    .map((one) => ({
      operator: one.get("test").text,
      key: one.get("variable").value,
      values: one.get("values"),
      isCertain: followFrom(one.when, statement.when),
    }));
  return {
    actions: actions.isEmpty ? textsOf(actions.with(unknown())) : textsOf(actions),
    services: {
      items: services.flatMap(({ items }) => items),
      isComplete: principals.isComplete && services.every(({ isComplete }) => isComplete),
    },
    subjects: subjectTests(conditions),
  };
}

function decoded(text: Field): Field {
  try {
    const context = { at: text.range, skip: unknown, spend: (): void => undefined };
    return text.with(encodedValue(text.value) ?? decodeYaml(text.value, context, "kubernetes"));
  } catch (error) {
    if (error instanceof EvaluationError) return text.with(unknown());
    throw error;
  }
}

function statementsIn(list: Field, effect: string, read: (statement: Field) => Statement): Statement[] | undefined {
  const all = list.value.kind === "object" ? [list] : list.items();
  const isSeen = list.value.kind === "object" || (list.isComplete && all.every(({ value }) => value.kind === "object"));
  return isSeen && all.length > 0 ? all.filter((one) => one.get(effect).text !== "Deny").map(read) : undefined;
}

/** Nothing unless all statements are seen. */
export function trustPolicyOf(role: ResourceInstance): Statement[] | undefined {
  // Something else then keeps the policy.
  if (ownerOf(role).lifecycle.ignored.some(([name]) => name === undefined || name === "assume_role_policy"))
    return undefined;
  const policy = fieldIn(role).get("assume_role_policy");
  const source = sourceOf(role.module.configuration, policy.value);
  if (source?.resource.type !== "aws_iam_policy_document")
    return statementsIn(decoded(policy).get("Statement"), "Effect", statementInJson);
  const document = fieldIn(source);
  const takesOthers = document.entries().some(([name, value]) => /^(source|override)_/.test(name) && !value.isEmpty);
  return takesOthers ? undefined : statementsIn(document.get("statement"), "effect", statementInBlock);
}

/** A pattern with an unknown in the place of each wildcard. */
function withHoles(value: Value): Value {
  if (value.kind === "unknown") return value.parts ? concatenate(value.parts.map(withHoles)) : unknown();
  if (value.kind !== "string") return value;
  return concatenate(value.value.split(/([*?])/).map((piece, index) => (index % 2 === 1 ? unknown() : string(piece))));
}

export function mayInclude({ items, isComplete }: Texts, wanted: Field | string, takesPatterns = true): boolean {
  const asTested = (item: Field): Field =>
    takesPatterns && /[*?]/.test(pattern(item.value)) ? item.with(withHoles(item.value)) : item;
  return !isComplete || items.some((item) => asTested(item).compare(wanted) !== "different");
}

/** IAM reads the names of actions in any case. */
export function mayAllow({ actions }: Statement, action: string): boolean {
  const items = actions.items.map((one) => (one.text === undefined ? one : one.with(string(one.text.toLowerCase()))));
  return mayInclude({ ...actions, items }, action.toLowerCase());
}
