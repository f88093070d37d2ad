import path from "node:path";
import { Dice } from "../fuzz/hcl-text.js";
import { randomKustomization } from "./random.js";

export const RECORDED = path.join(import.meta.dirname, "../../test/fixtures/kustomize-answers.json");

type Files = Record<string, string>;

const object = (kind: string, name: string, more = "", apiVersion = "v1"): string =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: ${name} }\n${more}\n`;
const MAP = object("ConfigMap", "a", "data: { a: b }");
const POD = object(
  "Pod",
  "a",
  "spec: { volumes: [{ name: a, configMap: { name: a } }, { name: b, secret: { secretName: a } }] }",
);

function overlay(kustomization: string, objects = MAP, more: Files = {}): Files {
  const own = Object.entries({ "kustomization.yaml": kustomization, "a.yaml": objects, ...more });
  return Object.fromEntries(own.map(([name, text]) => [path.posix.join("overlay", name), text]));
}

const USES = "resources: [a.yaml]\n";
const COMPONENT = "kind: Component\nnamePrefix: c-\nconfigMapGenerator: [{ name: more }]";

/** What the seeded kustomizations do not reach. */
const WRITTEN: Readonly<Record<string, Files>> = {
  "files and env files": overlay(
    `${USES}configMapGenerator: [{ name: a, files: [x=b.txt], envs: [b.env] }]\nsecretGenerator: [{ name: a, files: [b.txt], type: other }]`,
    POD,
    {
      "b.txt": "long ".repeat(40),
      "b.env": '# note\r\n  A="1" \r\nB\r\nC=a=b',
    },
  ),
  "generator options": overlay(
    "generatorOptions: { labels: { a: b }, immutable: true, disableNameSuffixHash: true }\nconfigMapGenerator: [{ name: a, options: { labels: { a: c } } }]",
  ),
  "a folded text with indented lines": overlay(
    USES,
    object("ConfigMap", "a", "data:\n  a: >-\n    x\n      y\n    z\n\n      w"),
  ),
  "a patch in brackets that is no JSON": overlay(
    `${USES}patches: [{ target: { name: a }, patch: "[{ op: add, path: /data/c, value: d }]" }]`,
  ),
  "a file in brackets that is no JSON": overlay(`${USES}patches: [{ target: { name: a }, path: b.yaml }]`, MAP, {
    "b.yaml": "[{ op: add, path: /data/c, value: d }]",
  }),
  "a patch in JSON": overlay(
    `${USES}patches: [{ target: { name: a }, patch: '[{ "op": "add", "path": "/data/c", "value": "d" }]' }]`,
  ),
  "a component": overlay(`${USES}components: [c]`, MAP, { "c/kustomization.yaml": COMPONENT }),
  "a component as a resource": overlay("resources: [c]", MAP, { "c/kustomization.yaml": COMPONENT }),
  "a List, anchors and a local object": overlay(
    USES,
    `kind: List\nitems: [{ kind: A, metadata: { name: a }, x: &x { a: 1, b: 2 }, y: { a: 3, <<: *x } }]\n${object("B", "b, annotations: { config.kubernetes.io/local-config: 'true' }")}`,
  ),
  "a patch that deletes": overlay(`${USES}patchesStrategicMerge: [b.yaml]`, MAP + POD, {
    "b.yaml": object("Pod", "a", "$patch: delete"),
  }),
  "a patch that renames": overlay(
    `${USES}patches: [{ path: b.yaml, target: { kind: ConfigMap }, options: { allowNameChange: true } }]`,
    MAP + POD,
    { "b.yaml": object("ConfigMap", "b") },
  ),
  "move, copy and test": overlay(`${USES}patchesJson6902: [{ path: b.json, target: { name: a } }]`, MAP, {
    "b.json":
      '[{"op":"test","path":"/data/a","value":"b"},{"op":"copy","from":"/data/a","path":"/data/b"},{"op":"move","from":"/data/a","path":"/data/c"}]',
  }),
  "a configured reference": overlay(
    `${USES}nameSuffix: -z\nconfigurations: [b.yaml]`,
    MAP + object("Widget", "w", "spec: { from: [{ name: a }] }", "example.com/v1"),
    {
      "b.yaml": "nameReference: [{ kind: ConfigMap, fieldSpecs: [{ kind: Widget, path: spec/from/name }] }]",
    },
  ),
  "a built-in transformer": overlay(`${USES}transformers: [b.yaml]`, MAP, {
    "b.yaml": object(
      "LabelTransformer",
      "a",
      "labels: { a: b }\nfieldSpecs: [{ path: metadata/labels, create: true }]",
      "builtin",
    ),
  }),
  "fields in another case": overlay("Resources: [a.yaml]\nnameprefix: a-"),
  "an unknown field": overlay(`${USES}namespaces: a`),
  "a number for a tag": overlay(`${USES}images: [{ name: a, newTag: 1.2 }]`),
  "an empty kustomization": overlay("kind: Kustomization"),
  "a key twice": overlay(USES, object("ConfigMap", "a", "data: { a: b, a: c }")),
  "an object twice": overlay(USES, MAP + MAP),
  "no name": overlay(USES, "kind: ConfigMap"),
  "an empty item": overlay(USES, object("Pod", "a", "spec:\n  containers:\n    -")),
  "a file outside": overlay("resources: [../b.yaml]", MAP, { "../b.yaml": MAP }),
  "a base above": overlay("resources: [..]", MAP, { "../kustomization.yaml": "resources: []" }),
  "a folder without a kustomization": overlay("resources: [c]", MAP, { "c/a.yaml": MAP }),
};

/** Each has its top kustomization in the folder `overlay`. */
export function recordedInputs(): [name: string, files: Files][] {
  const dice = new Dice(1);
  const seeded = Array.from({ length: 80 }, (_, index): [string, Files] => [
    `seeded ${index}`,
    randomKustomization(dice),
  ]);
  return [...Object.entries(WRITTEN), ...seeded];
}
