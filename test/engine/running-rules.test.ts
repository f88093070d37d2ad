import { expect, test } from "vitest";
import { defineRule } from "../../src/engine/rule.js";
import { lintProject } from "../../src/engine/run/lint.js";
import { RULES } from "../../src/rules/index.js";
import { lintFiles, project } from "../support/lint.js";
import { BAD, configMap } from "../support/snippets.js";
import { deployment, ingress, manifest, service, spell } from "../support/spellings.js";

const turningOff = (...ids: string[]) => ({
  ".tfkubelint.json": JSON.stringify({ rules: Object.fromEntries(ids.map((id) => [id, "off"])) }),
});
const backend = { service: { name: "web", port: { number: 80 } } };

// The rules of a row are in the order of their exactness.
test.each<[what: string, text: string, rules: string[]]>([
  [
    "a missing selector",
    spell("manifest", { it: deployment({}, {}, { selector: undefined }) }),
    ["selector-mismatch", "manifest-schema", "invalid-value"],
  ],
  [
    "a missing path type",
    spell("manifest", { it: ingress("web", undefined, { rules: [{ http: { paths: [{ path: "/", backend }] } }] }) }),
    ["ingress-path", "manifest-schema", "invalid-value"],
  ],
  [
    "a beta Ingress",
    spell("manifest", { it: manifest("networking.k8s.io/v1beta1", "Ingress", "web") }),
    ["deprecated-ingress", "removed-api"],
  ],
  [
    "a Service in another namespace",
    spell("typed", { s: service(), i: ingress("@s", undefined, {}, "edge") }),
    ["ingress-cross-namespace", "cross-namespace-reference"],
  ],
  [
    "an id as a name",
    spell("typed", { s: service(), i: ingress("${kubernetes_service_v1.s.id}") }),
    ["id-used-as-name", "ingress-cross-namespace"],
  ],
])("%s is reported once, by the most exact rule that is on", async (_, text, rules) => {
  for (const [index, rule] of rules.entries()) {
    const { findings } = await lintFiles({ "main.tf": text, ...turningOff(...rules.slice(0, index)) });
    expect(findings.map((finding) => finding.rule)).toEqual([rule]);
  }
});

test("suppressing the exact finding does not bring out a general one", async () => {
  const text = spell("manifest", { it: deployment({}, {}, { selector: undefined }) });
  expect((await lintFiles(`# tfkubelint-ignore: selector-mismatch\n${text}`)).findings).toEqual([]);
});

test("a rule that is off does not run, unless an override turns it on for a file of the root", async () => {
  let runs = 0;
  const counting = defineRule({ id: "counting", summary: "", level: "error", check: () => void (runs += 1) });
  const runsWith = async (config: object) => {
    await lintProject(project({ "main.tf": configMap(BAD), ".tfkubelint.json": JSON.stringify(config) }), [counting]);
    return runs;
  };
  expect(await runsWith({ rules: { counting: "off" } })).toBe(0);
  const overrides = [{ paths: ["main.tf"], rules: { counting: "error" } }];
  expect(await runsWith({ rules: { counting: "off" }, overrides })).toBe(1);
});

test("the suppression of a rule that is off is not called unused", async () => {
  const text = `# tfkubelint-ignore: invalid-name\n${configMap(BAD)}`;
  expect((await lintFiles({ "main.tf": text, ...turningOff("invalid-name") })).findings).toEqual([]);
});

test("a rule that throws is our bug, with its module, and the others still run", async () => {
  const faulty = defineRule({
    id: "faulty",
    summary: "",
    level: "error",
    check({ cluster }) {
      for (const object of cluster.objects()) throw new TypeError(`no ${object.kind}`);
    },
  });
  const { errors, findings } = await lintProject(project(configMap(BAD)), [faulty, ...RULES]);
  expect(errors).toMatchObject([
    {
      location: { file: "." },
      message: "the rule faulty failed on this module, which is a bug in tfkubelint: no ConfigMap",
    },
  ]);
  expect(findings.map(({ rule }) => rule)).toEqual(["invalid-name"]);
});
