import path from "node:path";
import { describe, expect, test } from "vitest";
import { seeded } from "../scripts/oracle/generate.js";
import { parseFile } from "../src/hcl/parser.js";
import { childrenOf, expressionsIn, flatSteps, walk } from "../src/hcl/walk.js";
import { RULES } from "../src/rules/index.js";
import { caseNames, caseOf } from "./support/cases.js";
import { lintFiles } from "./support/lint.js";

// Words that a search of the text would take for code.
const COMMENTS = [
  "helm repo add",
  "random_password.p.result sha256(",
  'dynamic "x" configuration_aliases',
  "~/.kube/config limit <<",
  ".ingress[0] var.other",
];
const NAMES = ["random_settings", "tls_cert", "serves", "limit", "aws_eks_cluster", "configuration_aliases"];

const pick = (random, items) => items[Math.floor(random() * items.length)];

function applied(text, edits) {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((result, { start, end = start, put }) => result.slice(0, start) + put + result.slice(end), text);
}

/** The places between tokens, outside of quotes and heredocs. */
function gapsIn(node, text) {
  if (node.kind === "template" || (node.kind === "wrapped" && text[node.start] !== "(")) return [];
  const steps = flatSteps(node.steps ?? []).filter(({ kind }) => kind === "attribute");
  const children = childrenOf(node).filter((child) => text[child.start - 1] !== ".");
  return [
    ...steps.map(({ start }) => start),
    ...children.flatMap((child) => [child.start, ...gapsIn(child, text)]),
    ...(node.kind === "tuple" || node.kind === "object" ? [node.start + 1] : []),
  ];
}

const filling = (filler) => (modules, random) =>
  modules.map((parsed) =>
    expressionsIn(parsed)
      .flatMap((expression) => [expression.start, ...gapsIn(expression, parsed.file.text)])
      .map((start) => ({ start, put: filler(random) })),
  );

/** Renames resources, data sources and locals; and variables, where nothing but their own module names them. */
function renaming(modules, random, files) {
  const isAlone =
    Object.keys(files).every((name) => !/\.(tfvars|hcl)$/.test(name)) &&
    modules.every(({ blocks }) => blocks.every(({ type }) => type !== "module"));
  const prefix = `${pick(random, NAMES)}_`;
  const before = ({ start }, text) => ({ start: start + Number(/[".]/.test(text[start])), put: prefix });
  return modules.map((parsed) => {
    const siblings = modules.filter(({ file }) => path.dirname(file.path) === path.dirname(parsed.file.path));
    const types = new Set(
      siblings.flatMap(({ blocks }) =>
        blocks.filter(({ type }) => type === "resource").map(({ labels }) => labels[0].text),
      ),
    );
    const names = parsed.blocks.flatMap(({ type, labels, attributes }) => {
      if (type === "locals") return attributes;
      return type === "resource" || type === "data" ? [labels[1]] : type === "variable" && isAlone ? labels : [];
    });
    for (const expression of expressionsIn(parsed)) {
      walk(expression, ({ kind, name, steps }) => {
        // In ignore_changes, data is an argument.
        if (kind !== "reference" || steps.length === 0) return;
        if (name === "data") names.push(steps[1]);
        else if (name === "local" || (name === "var" && isAlone) || types.has(name)) names.push(steps[0]);
      });
    }
    return names.map((name) => before(name, parsed.file.text));
  });
}

const CHANGES = {
  // Right after a division sign, the comment would begin with "//".
  comments: filling((random) => ` /* ${pick(random, COMMENTS)} */`),
  spacing: filling((random) => pick(random, [" ", "\t", "   "])),
  renaming,
};

async function verdict(files, options) {
  const { findings, errors } = await lintFiles(files, options);
  return {
    errors,
    findings: findings.map(({ rule, level, location }) => `${rule} ${level} ${location.file}:${location.line}`).sort(),
  };
}

describe.each(RULES.filter(({ isOnChanges }) => !isOnChanges))("$id", ({ id }) => {
  test.each(caseNames(id))("comments, spacing and renaming change no finding of %s", async (name) => {
    const { files, options } = caseOf(id, name);
    const modules = Object.entries(files)
      .filter(([file]) => file.endsWith(".tf"))
      .map(([file, text]) => parseFile({ path: file, text }));
    const expected = await verdict(files, options);
    for (const [kind, change] of Object.entries(CHANGES)) {
      // That rule is about names that are written as text, which a renaming leaves behind.
      if (kind === "renaming" && id === "quoted-reference") continue;
      const edits = change(modules, seeded(Number(process.env.SEED ?? 7) + name.length), files);
      const changed = modules.map(({ file }, index) => [file.path, applied(file.text, edits[index])]);
      expect(await verdict({ ...files, ...Object.fromEntries(changed) }, options), kind).toEqual(expected);
    }
  });
});
