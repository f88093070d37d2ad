// Writes data/platform/annotations.json from the controllers' source: npm run generate:annotations -- FOLDER
// The folder holds a clone of each repository below, under the repository's own name.
import { basename, join } from "node:path";
import type { AnnotationData, AnnotationRow, Form } from "../../src/kubernetes/annotations/keys.js";
import { Clone } from "./clone.js";
import { allNamed, type Code, named, parseGo, partsOf, sourceOf } from "./go-syntax.js";
import { writeData } from "./write-data.js";

type Row = readonly [key: string, facts?: Omit<AnnotationRow, "source">];

/** The strings that a file declares, by name. One may be made of earlier ones. */
function stringsIn(file: Code): Map<string, string> {
  const strings = new Map<string, string>();
  for (const declared of [...allNamed(file, "ConstSpec"), ...allNamed(file, "VarSpec")]) {
    const [name, ...rest] = partsOf(declared);
    const text = textOf(rest.at(-1), strings);
    if (name && text !== undefined) strings.set(sourceOf(name), text);
  }
  return strings;
}

function textOf(code: Code | undefined, strings: ReadonlyMap<string, string>): string | undefined {
  if (code?.node.name === "String") return sourceOf(code).slice(1, -1);
  if (code?.node.name !== "BinaryExp") return code && strings.get(sourceOf(code).replace(/^\w+\./, ""));
  const [left, right] = [partsOf(code)[0], partsOf(code).at(-1)].map((side) => textOf(side, strings));
  return left === undefined || right === undefined ? undefined : left + right;
}

function callOf(code: Code): { name: string; args: Code[] } {
  const [callee, args] = code.node.name === "CallExpr" ? partsOf(code) : [code];
  return { name: sourceOf(callee ?? code).replace(/^.*\./s, ""), args: args ? partsOf(args) : [] };
}

/** For a controller that spells its keys out. */
function keysIn(clone: Clone, path: string, key: RegExp): Row[] {
  const files = clone.goFilesWith('"', path).map((file) => parseGo(clone.text(file)));
  return files.flatMap((file) => [...stringsIn(file).values()].filter((text) => key.test(text)).map((one) => [one]));
}

const AWS_FORMS: Readonly<Record<string, Form>> = {
  ParseBoolAnnotation: "bool",
  ParseInt32Annotation: "integer",
  ParseInt64Annotation: "integer",
  ParseJSONAnnotation: "json",
  ParseStringMapAnnotation: "pairs",
};

function awsLoadBalancers(clone: Clone): Row[] {
  const strings = stringsIn(parseGo(clone.text("pkg/annotations/constants.go")));
  const forms = new Map<string, Form>();
  for (const file of clone.goFilesWith("Annotation(annotations.", "pkg"))
    for (const { name, args } of allNamed(parseGo(clone.text(file)), "CallExpr").map(callOf))
      if (args[0] && AWS_FORMS[name]) forms.set(callOf(args[0]).name, AWS_FORMS[name]);
  return [...strings].flatMap(([name, suffix]): Row[] => {
    const form = forms.get(name);
    if (/^Ingress(LB)?Suffix/.test(name)) return [[`alb.ingress.kubernetes.io/${suffix}`, { form }]];
    // AWS's older controller reads these too, and takes any text or a tag without a value.
    const isLenient = form === "pairs" || suffix === "aws-load-balancer-internal";
    return name.startsWith("SvcLBSuffix") ? [[`service.beta.kubernetes.io/${suffix}`, isLenient ? {} : { form }]] : [];
  });
}

const NGINX_FORMS: Readonly<Record<string, Form>> = {
  ValidateBool: "bool",
  ValidateInt: "integer",
  ValidateCIDRs: "networks",
  SizeRegex: "size",
};

function membersOf(literal: Code | undefined): Map<string, Code | undefined> {
  const elements = literal ? named(literal, "Element") : [];
  return new Map(elements.map(partsOf).map((parts) => [parts[0] ? sourceOf(parts[0]) : "", parts.at(-1)]));
}

function nginx(clone: Clone): Row[] {
  return clone.goFilesWith("Validator:", "internal/ingress/annotations").flatMap((path) => {
    const file = parseGo(clone.text(path));
    const strings = stringsIn(file);
    const textsIn = (list: Code | undefined): string[] => {
      const declared = allNamed(file, "VarSpec").find((one) => list && sourceOf(one).startsWith(`${sourceOf(list)} `));
      const elements = list ? allNamed(declared ?? list, "Element") : [];
      return elements.flatMap((element) => textOf(partsOf(element)[0], strings) ?? []);
    };
    return allNamed(file, "LiteralValue").flatMap((fields) =>
      [...membersOf(fields)].flatMap(([constant, config]): Row[] => {
        const [suffix, members] = [strings.get(constant), membersOf(config)];
        const validator = members.get("Validator");
        if (suffix === undefined || !validator) return [];
        const { name, args } = callOf(validator);
        const [first, minds] = args;
        const facts =
          name === "ValidateOptions"
            ? { options: textsIn(first), ignoresCase: (minds && sourceOf(minds) === "false") || undefined }
            : { form: NGINX_FORMS[name] ?? (first && NGINX_FORMS[callOf(first).name]) };
        const suffixes = [suffix, ...textsIn(members.get("AnnotationAliases"))];
        return suffixes.map((one) => [`nginx.ingress.kubernetes.io/${one}`, facts]);
      }),
    );
  });
}

/** Its keys are known with and without `alpha`. */
function externalDns(clone: Clone): Row[] {
  const keys = keysIn(clone, "source/annotations/annotations.go", /^external-dns\.[\w.]+\/.*\w$/);
  return keys.flatMap(([key]) =>
    ["", "alpha."].map((stage): Row => [key.replace(/^external-dns\.(alpha\.)?/, `external-dns.${stage}`)]),
  );
}

const SOURCES: Readonly<Record<string, (clone: Clone) => Row[]>> = {
  "kubernetes/cloud-provider-aws": (clone) => keysIn(clone, "pkg/providers/v1/aws.go", /^service\.beta\..*\/aws-.*\w$/),
  "kubernetes-sigs/aws-load-balancer-controller": awsLoadBalancers,
  "kubernetes/ingress-nginx": nginx,
  "cert-manager/cert-manager": (clone) =>
    ["certmanager", "acme"].flatMap((api) => keysIn(clone, `pkg/apis/${api}/v1/types.go`, /cert-manager\.io\/./)),
  "kubernetes-sigs/external-dns": externalDns,
  "aws/amazon-eks-pod-identity-webhook": (clone) =>
    keysIn(clone, "pkg/annotations.go", /./).map(([suffix]) => [`eks.amazonaws.com/${suffix}`]),
  "kubernetes-sigs/cloud-provider-azure": (clone) =>
    keysIn(clone, "pkg/consts/consts.go", /^service\.beta\..*\/azure-.*\w$/),
  "Azure/azure-workload-identity": (clone) => keysIn(clone, "pkg/webhook/consts.go", /^azure\.workload\.identity\/./),
  "kubernetes/ingress-gce": (clone) =>
    ["pkg/annotations", "pkg/l4/annotations", "pkg/negannotation"].flatMap((path) =>
      keysIn(clone, path, /^([a-z.]*(google\.com|gke\.io|gcp\.kubernetes\.io)\/|kubernetes\.io\/ingress\.)\S*\w$/),
    ),
  "kubernetes/api": (clone) =>
    ["core/v1/annotation_key_constants.go", "networking/v1/well_known_annotations.go"].flatMap((path) =>
      keysIn(clone, path, /kubernetes\.io\/.*\w$/),
    ),
};

const [folder] = process.argv.slice(2);
if (!folder) throw new Error(`Name a folder with clones of ${Object.keys(SOURCES).join(", ")}.`);
const sources: string[] = [];
const keys = new Map<string, AnnotationRow>();
for (const [repository, rowsOf] of Object.entries(SOURCES)) {
  const clone = new Clone(join(folder, basename(repository)));
  const rows = rowsOf(clone);
  if (rows.length === 0) throw new Error(`No key was found in ${repository}.`);
  for (const [key, facts] of rows) keys.set(key, { source: sources.length, ...facts });
  sources.push(`${repository} ${clone.git("log", "-1", "--format=%h").trim()}`);
}
const data: AnnotationData = { sources, keys: Object.fromEntries([...keys].sort(([a], [b]) => (a < b ? -1 : 1))) };
await writeData("platform/annotations.json", data, 2);
