import path from "node:path";
import { overlay } from "../../src/files/memory-file-system.js";
import { lint } from "../../src/index.js";
import { randomKustomization } from "../kustomize/random.js";
import { damaged, type Dice } from "./hcl-text.js";

const ROOT = path.resolve("/fuzz");
const VARIABLE_PIECES = ["${", "}", "$$", "$", "a", "gone", ":=", ":-", ":", "1", "^^", ",", "#", "/", " ", "[", '\\"'];
const TEMPLATE_PIECES = ["{{", "}}", " ", ".", "path", "[0]", ".basename", "|", "lower", "if ", "end", "overlay", '"'];

function deployers(dice: Dice): string {
  const [variable, template] = [VARIABLE_PIECES, TEMPLATE_PIECES].map((pieces) =>
    dice.some(7, () => dice.pick(pieces)),
  );
  return `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: a, namespace: flux-system }
spec:
  path: overlay
  sourceRef: { kind: GitRepository, name: flux-system }
  postBuild: { substitute: { a: "${dice.pick(["1", "[", "b: c", ""])}" } }
  patches: [{ target: { kind: Deployment }, patch: '- { op: add, path: /spec/text, value: "${variable}" }' }]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: a, namespace: argocd }
spec:
  goTemplate: ${dice.pick(["true", "false"])}
  generators: [{ matrix: { generators: [{ list: { elements: [{ a: b }] } }, { git: { repoURL: a, directories: [{ path: "*" }] } }] } }]
  template:
    metadata: { name: '${template}' }
    spec: { source: { repoURL: a, path: '${dice.pick(["overlay", template ?? ""])}', kustomize: { images: ["web=a:1"] } }, destination: { name: a } }
`;
}

/** The files of a repository as JSON, most often with a slip or two in one of them. */
export function gitopsText(dice: Dice): string {
  const files: Record<string, string> = { ...randomKustomization(dice), "start.yaml": deployers(dice) };
  const name = dice.pick(Object.keys(files));
  return JSON.stringify({
    ...files,
    "main.tf": "",
    [name]: dice.below(4) ? damaged(dice, files[name] ?? "") : files[name],
  });
}

export async function checkGitops(text: string): Promise<void> {
  const files = Object.entries(JSON.parse(text) as Record<string, string>);
  const { errors } = await lint({
    cwd: ROOT,
    fileSystem: overlay(new Map(files.map(([name, own]) => [path.join(ROOT, name), own]))),
  });
  if (errors[0]) throw new Error(errors[0].message);
}
