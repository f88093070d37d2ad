import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import ts from "typescript";
import type { ShippedGroup, Shape } from "../../src/kubernetes/custom/shipped.js";
import { OPERATORS } from "../../src/kubernetes/custom/operators.js";
import { ADDED_KINDS, ADDED_WORDS, OPEN_FIELDS } from "./custom-additions.js";

// Writes data/custom-kinds from the type declarations of these packages. docs/custom-resources.md says what is kept.
const PACKAGES: Readonly<Record<string, string>> = {
  "argo-cd": "4.0.0",
  "cert-manager": "6.0.0",
  "external-secrets": "2.0.0",
  "flux-cd": "4.0.0",
  "gateway-api": "2.0.0",
  istio: "3.0.1",
  karpenter: "2.0.0",
  keda: "2.0.0",
  "prometheus-operator": "6.0.0",
  traefik: "2.0.0",
};
const OUTPUT = "data/custom-kinds";

type Kinds = Record<string, Record<string, Shape>>;

const SCALARS: readonly (readonly [ts.TypeFlags, Shape])[] = [
  [ts.TypeFlags.StringLike, "string"],
  [ts.TypeFlags.NumberLike, "number"],
  [ts.TypeFlags.BooleanLike, "boolean"],
];
const shapes = new WeakMap<ts.Type, Shape>();
const ENVELOPE = ["apiVersion", "kind", "metadata", "status"];

function shapeOf(checker: ts.TypeChecker, type: ts.Type, leftOut: readonly string[] = []): Shape {
  function inner(declared: ts.Type | undefined): Shape {
    const member = declared && checker.getNonNullableType(declared);
    if (!member) return "any";
    // A type that holds itself takes anything there.
    if (!shapes.has(member)) shapes.set(member, "any").set(member, shapeOf(checker, member));
    return shapes.get(member) ?? "any";
  }
  const words = (type.isUnion() ? type.types : [type]).map((one) => one.isStringLiteral() && one.value);
  if (words.every((word) => word !== false)) return `one of ${words.sort().join("|")}`;
  const [, scalar] = SCALARS.find(([flags]) => type.flags & flags) ?? [];
  if (scalar) return scalar;
  if (type.isUnion()) {
    const [only = "any", other] = new Set(type.types.map((one) => (one.isStringLiteral() ? "string" : inner(one))));
    return other ? "any" : only;
  }
  if (checker.isArrayType(type)) return [inner(type.getNumberIndexType())];
  if (type.getStringIndexType()) return { "*": inner(type.getStringIndexType()) };
  const fields = type.getProperties().filter(({ name }) => !leftOut.includes(name));
  return fields.length > 0
    ? Object.fromEntries(fields.map((field) => [field.name, inner(checker.getTypeOfSymbol(field))]))
    : "any";
}

/** Istio's types add `& (…)` for fields that exclude each other. The compiler would multiply those out, without end. */
function withoutIntersections(source: ts.SourceFile): string {
  const visit = (node: ts.Node): ts.Node =>
    ts.visitEachChild(
      ts.isIntersectionTypeNode(node)
        ? (node.types.find(ts.isTypeLiteralNode) ?? ts.factory.createTypeLiteralNode([]))
        : node,
      visit,
      undefined,
    );
  return ts.createPrinter().printFile(visit(source) as ts.SourceFile);
}

function kindsIn(groupFolder: string): Kinds {
  const files = readdirSync(groupFolder, { recursive: true, encoding: "utf8" })
    .filter((file) => /^v\d\w*.[A-Z]\w+\.d\.ts$/.test(file))
    .sort()
    .map((file) => join(groupFolder, file));
  for (const file of files)
    writeFileSync(
      file,
      withoutIntersections(ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest)),
    );
  const program = ts.createProgram(files, {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    types: [],
    lib: ["lib.es5.d.ts"],
  });
  const checker = program.getTypeChecker();
  const kinds: Kinds = {};
  for (const file of files) {
    const declaration = program.getSourceFile(file)?.statements.find(ts.isInterfaceDeclaration);
    const type = declaration && checker.getTypeAtLocation(declaration);
    const kind = type?.getProperty("kind");
    const name = basename(file, ".d.ts");
    // The other files describe the parts of kinds, and lists of them.
    if (!type || !kind || checker.typeToString(checker.getTypeOfSymbol(kind)) !== `"${name}"` || name.endsWith("List"))
      continue;
    (kinds[name] ??= {})[basename(dirname(file))] = shapeOf(checker, type, ENVELOPE);
  }
  return kinds;
}

/** Gives a field another type. `*` in the path is any item of a list. */
function retype(shape: Shape | undefined, [step = "", ...rest]: readonly string[], type: Shape): void {
  if (shape === undefined || typeof shape === "string") return;
  if (Array.isArray(shape)) return retype(shape[0], rest, type);
  if (rest.length === 0) shape[step] = type;
  else retype(shape[step], rest, type);
}

function withAdditions(group: string, kinds: Kinds): Kinds {
  const all = { ...kinds, ...ADDED_KINDS[group] };
  for (const line of OPEN_FIELDS[group] ?? []) {
    const [kindNames = "", path = ""] = line.split(" ");
    for (const kind of kindNames.split(","))
      for (const shape of Object.values(all[kind] ?? {})) retype(shape, path.split("."), "any");
  }
  for (const [kind, path, byVersion] of ADDED_WORDS[group] ?? [])
    for (const [version, words] of Object.entries(byVersion)) {
      const steps = path.split(".");
      const versions = (all[kind] ??= {});
      versions[version] ??= steps.reduceRight<Shape>((inner, step) => ({ [step]: inner }), "any");
      retype(versions[version], steps, `one of ${words}`);
    }
  return all;
}

/** Equal parts are stored once, and named by their index. */
function packed(kinds: Kinds): ShippedGroup {
  const indexes = new Map<string, number>();
  const indexOfShape = new Map<Shape, number>();
  const pack = (shape: Shape): string | number => {
    if (typeof shape === "string") return shape;
    const known = indexOfShape.get(shape);
    if (known !== undefined) return known;
    const text = JSON.stringify(
      Array.isArray(shape)
        ? shape.map(pack)
        : Object.fromEntries(Object.entries(shape).map(([name, inner]) => [name, pack(inner)])),
    );
    if (!indexes.has(text)) indexes.set(text, indexes.size);
    indexOfShape.set(shape, indexes.get(text) ?? 0);
    return pack(shape);
  };
  const entries = Object.entries(kinds).map(([kind, versions]) => [
    kind,
    Object.fromEntries(Object.entries(versions).map(([version, shape]) => [version, pack(shape)])),
  ]);
  return {
    kinds: Object.fromEntries(entries) as ShippedGroup["kinds"],
    parts: [...indexes.keys()].map((text) => JSON.parse(text) as ShippedGroup["parts"][number]),
  };
}

const scratch = mkdtempSync(join(tmpdir(), "custom-kinds-"));
try {
  const names = Object.entries(PACKAGES).map(([name, version]) => `@kubernetes-models/${name}@${version}`);
  execFileSync(
    "npm",
    ["install", "--ignore-scripts", "--no-audit", "--loglevel=error", "--prefix", scratch, ...names],
    { stdio: "inherit" },
  );
  const folders = Object.keys(PACKAGES).map((name) => join(scratch, "node_modules", "@kubernetes-models", name));
  mkdirSync(OUTPUT, { recursive: true });
  for (const { id, groups } of OPERATORS) {
    const data = groups.map((group) => {
      const folder = folders.find((one) => readdirSync(one).includes(group));
      return [group, packed(withAdditions(group, folder ? kindsIn(join(folder, group)) : {}))];
    });
    writeFileSync(join(OUTPUT, `${id}.json`), `${JSON.stringify(Object.fromEntries(data))}\n`);
  }
  const licences = new Set(folders.map((folder) => readFileSync(join(folder, "LICENSE"), "utf8").trim()));
  const origin =
    "They describe the CustomResourceDefinitions of the projects that they are named after, which are under the Apache License 2.0 (Traefik: the MIT licence).";
  writeFileSync(
    join(OUTPUT, "NOTICE.txt"),
    `The names and types of fields in this folder are taken from these packages:\n\n${names.join("\n")}\n\n${origin}\n\n${[...licences].join("\n\n")}\n`,
  );
} finally {
  rmSync(scratch, { recursive: true });
}
