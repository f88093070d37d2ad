import { readFileSync } from "node:fs";
import { lintProject } from "../../src/engine/run/lint.js";
import { overlay } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";
import type { ApiObject } from "../lab/discovery.js";

// Each expression becomes a policy that refuses one ConfigMap, with the expression's value as its message.

export const RECORDING = "test/fixtures/cel/answers.json";

export function celExpressions(): string[] {
  return readFileSync("test/fixtures/cel/expressions.txt", "utf8")
    .split("\n")
    .filter((line) => line !== "" && !line.startsWith("//"));
}

export function configMapNamed(name: string): ApiObject {
  const data = { ratio: "0.5", "a-b": "c", pattern: "(" };
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "default" }, data } as ApiObject;
}

export function policyShowing(expression: string, name: string): ApiObject {
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] };
  const spec = {
    matchConstraints: { resourceRules: [{ ...rule, resourceNames: [name] }] },
    variables: [{ name: "shown", expression: `"%s".format([[dyn(${expression}\n)]])` }],
    validations: [{ expression: 'variables.shown == ""', messageExpression: '"value " + variables.shown' }],
  };
  const apiVersion = "admissionregistration.k8s.io/v1";
  return { apiVersion, kind: "ValidatingAdmissionPolicy", metadata: { name }, spec } as ApiObject;
}

/** The value in the message with which a policy refused the ConfigMap, or "error". */
export function answerIn(message: string): string {
  return /: value \[(.*)\]$/.exec(message)?.[1] ?? "error";
}

/** Our answer in the same words, or "refused" for an expression that does not compile. */
export async function ourAnswerTo(expression: string): Promise<string> {
  const cwd = "/cel";
  const files = new Map([
    [`${cwd}/.tfkubelint.yaml`, "policies: [policy.yaml]"],
    [`${cwd}/policy.yaml`, JSON.stringify(policyShowing(expression, "it"))],
    [
      `${cwd}/main.tf`,
      `resource "kubernetes_manifest" "it" {\n  manifest = ${JSON.stringify(configMapNamed("it"))}\n}\n`,
    ],
  ]);
  const { findings, errors } = await lintProject({ cwd, fileSystem: overlay(files) }, RULES);
  const [problem] = errors;
  if (problem) return problem.message.includes("does not compile") ? "refused" : problem.message;
  const finding = findings.find(({ rule }) => rule === "policy/it");
  return finding ? answerIn(finding.message) : "unknown";
}
