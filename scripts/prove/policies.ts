import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { loadAll } from "js-yaml";
import { defineRule } from "../../src/engine/rule.js";
import { verdictOn } from "../../src/kubernetes/policies/evaluate.js";
import { policiesIn } from "../../src/kubernetes/policies/policies.js";
import { subjectsIn } from "../../src/kubernetes/policies/subjects.js";
import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import type { ApiObject } from "../lab/discovery.js";
import { mutantsOf } from "./mutants.js";
import { builtInOriginals } from "./mutations.js";
import type { Proof } from "./proof.js";
import { ACCEPTED, findingsFor, posterTo, sampleOf, SEED } from "./sent-objects.js";

const POLICIES = process.env["POLICIES"] ?? "test/fixtures/policies/oracle.yaml";
const SAMPLE = 3000;
/** Less would mean that we buy agreement by not knowing. */
const LEAST_SHARE = 0.8;

/** Reports our verdict on the first object under each policy, as "NAME fails" or "NAME unknown". */
const VERDICTS = defineRule({
  id: "verdicts",
  summary: "",
  level: "note",
  check({ cluster, report }) {
    const subject = subjectsIn(cluster).find(({ source }) => source.owner.name.endsWith(".it0"));
    for (const policy of subject ? policiesIn(cluster).all : []) {
      const verdict = subject && verdictOn(cluster, policy, policy.bindings[0], subject);
      const word = verdict?.violations.length ? "fails" : !verdict || verdict.open.length > 0 ? "unknown" : "passes";
      if (subject)
        report({
          at: subject.source.root,
          mistake: { name: policy.name },
          message: `${policy.name} ${word}`,
          help: "",
        });
    }
  },
});

/** Holds our verdicts under ValidatingAdmissionPolicies against the server's, for changed objects of built-in kinds. */
export const provePolicies: Proof = () =>
  withServer(DEFAULT_KUBERNETES, async (server) => {
    const post = posterTo(server);
    const originals = await builtInOriginals(post);
    // Their bindings warn, so that the server names every policy that an object fails.
    const policies = loadAll(readFileSync(POLICIES, "utf8")) as ApiObject[];
    for (const policy of policies) {
      const { status, body } = await post(policy, "");
      if (!ACCEPTED.has(status)) return [`${policy.kind} ${policy.metadata.name} is refused: ${body}`];
    }
    await sleep(5000);
    const mutants = sampleOf(
      originals.flatMap((object) => [...mutantsOf(object)]),
      SAMPLE,
    );
    const namespaces = [
      ...originals.filter(({ kind }) => kind === "Namespace"),
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "default" } },
    ];
    const verdicts = await findingsFor(
      mutants.map(({ object }) => object),
      { filed: { policies }, beside: namespaces, rules: [VERDICTS] },
    );
    const failures: string[] = [];
    const count = { objects: 0, passes: 0, failed: 0, found: 0 };
    const unknowns = new Map<string, number>();
    const neverFound = new Set(
      policies.filter(({ kind }) => kind.endsWith("Policy")).map(({ metadata }) => metadata.name),
    );
    for (const [index, { object, change }] of mutants.entries()) {
      const { status, warnings } = await post(object);
      if (!ACCEPTED.has(status)) continue;
      count.objects += 1;
      for (const { message } of verdicts[index] ?? []) {
        const [name = "", word] = message.split(" ");
        const warning = warnings.find((text) => text.includes(`ValidatingAdmissionPolicy '${name}'`));
        if (word === (warning ? "passes" : "fails"))
          failures.push(`${change}: we say "${message}", and the server says ${warning ?? "nothing"}`);
        if (warning) count.failed += 1;
        if (warning && word === "unknown") unknowns.set(name, (unknowns.get(name) ?? 0) + 1);
        if (word === "passes") count.passes += 1;
        if (word === "fails") count.found += 1;
        if (word === "fails") neverFound.delete(name);
      }
    }
    console.log(
      `Seed ${SEED}: ${count.objects} accepted objects. The server fails ${count.failed} pairs of an object and a policy. ` +
        `We fail ${count.found} and pass ${count.passes}; ${failures.length} of our verdicts differ.`,
    );
    console.log(`Failures that are unknown to us: ${[...unknowns].map((pair) => pair.join(" ")).join(", ")}`);
    if (count.found < LEAST_SHARE * count.failed)
      failures.push(`Less than ${100 * LEAST_SHARE}% of the failures are found`);
    return [...failures, ...[...neverFound].map((name) => `No object was found to fail ${name}`)];
  });
