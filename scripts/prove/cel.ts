import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import type { ApiObject } from "../lab/discovery.js";
import { answerIn, celExpressions, configMapNamed, ourAnswerTo, policyShowing, RECORDING } from "./cel-answers.js";
import type { Proof } from "./proof.js";
import { posterTo } from "./sent-objects.js";

function bindingOf({ apiVersion, metadata }: ApiObject): ApiObject {
  const spec = { policyName: metadata.name, validationActions: ["Deny"] };
  return { apiVersion, kind: "ValidatingAdmissionPolicyBinding", metadata, spec } as ApiObject;
}

/** Holds the value of each CEL expression against the server's, and records the server's for `npm test`. */
export const proveCel: Proof = () =>
  withServer(DEFAULT_KUBERNETES, async (server) => {
    const post = posterTo(server);
    const expressions = celExpressions();
    for (const [index, expression] of expressions.entries()) {
      const policy = policyShowing(expression, `e${index}`);
      // A server evaluates stored expressions with all its libraries, but takes new ones only with those of the release before.
      await server.store(`validatingadmissionpolicies/e${index}`, policy);
      await post(bindingOf(policy), "");
    }
    await sleep(10_000);
    const answers: Record<string, string> = {};
    const failures: string[] = [];
    for (const [index, expression] of expressions.entries()) {
      const { body } = await post(configMapNamed(`e${index}`), "");
      const { message } = JSON.parse(body) as { message?: string };
      const answer =
        message === undefined ? "not applied" : message.includes("fails to compile") ? "refused" : answerIn(message);
      const ours = await ourAnswerTo(expression);
      if (ours !== answer) failures.push(`${expression}\n  we say     ${ours}\n  the server ${answer}`);
      answers[expression] = answer;
    }
    writeFileSync(RECORDING, `${JSON.stringify(answers, undefined, 2)}\n`);
    console.log(`${expressions.length} expressions; ${failures.length} of our answers differ.`);
    return failures;
  });
