import { writeFileSync } from "node:fs";
import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import type { Mutant } from "./mutants.js";
import { LOOKED_UP } from "./mutations.js";
import type { Proof } from "./proof.js";
import { ACCEPTED, posterTo } from "./sent-objects.js";
import { errorCounts, originals, ROWS, rowsBrokenBy, tableMutants, type Verdicts, VERDICTS } from "./table-rows.js";

/** A value of the wrong type gets 400, before any of the checks that the tables stand for. */
const INVALID = 422;

interface Trial extends Mutant {
  readonly isAccepted: boolean;
  readonly rows: readonly string[];
  readonly errors: number;
}

function record(trials: readonly Trial[]): void {
  const verdicts: Verdicts = {};
  for (const { place, action, isAccepted } of trials)
    ((verdicts[place] ??= {})[isAccepted ? "accepted" : "refused"] ??= []).push(action);
  const lines = Object.entries(verdicts).map(([place, one]) => `${JSON.stringify(place)}:${JSON.stringify(one)}`);
  writeFileSync(VERDICTS, `{\n${lines.join(",\n")}\n}\n`);
}

/** Holds every row of the validation tables against the server, and records one field for each for `npm test`. */
export const proveTables: Proof = () =>
  withServer(DEFAULT_KUBERNETES, async (server) => {
    const post = posterTo(server);
    const objects = originals();
    const failures: string[] = [];
    for (const object of objects) if (LOOKED_UP.has(object.kind)) await post(object, "");
    for (const object of objects) {
      const { status, body } = await post(object);
      if (!ACCEPTED.has(status)) failures.push(`The unchanged ${object.kind} is refused: ${body}`);
    }
    if (failures.length > 0) return failures;

    const mutants = tableMutants(objects).map((mutant) => ({ ...mutant, rows: rowsBrokenBy(mutant.object) }));
    const places = new Set(mutants.filter(({ rows }) => rows.length > 0).map(({ place }) => place));
    const relevant = mutants.filter(({ place }) => places.has(place));
    const errors = await errorCounts(relevant);
    const trials: Trial[] = [];
    for (const [index, mutant] of relevant.entries()) {
      const { status } = await post(mutant.object);
      if (ACCEPTED.has(status) || status === INVALID)
        trials.push({ ...mutant, isAccepted: ACCEPTED.has(status), errors: errors[index] ?? 0 });
    }
    for (const { change, rows, isAccepted, errors } of trials)
      if (isAccepted && errors > 0) failures.push(`The server accepts ${change}, against ${rows.join(" and ")}`);

    // A refusal speaks best for a row if nothing else is wrong. A small object is quick to replay.
    const cost = ({ errors, object }: Trial): number => errors * 1e6 + JSON.stringify(object).length;
    const refusals = trials.filter((one) => !one.isAccepted && one.errors > 0).sort((a, b) => cost(a) - cost(b));
    const kept = new Set<string>();
    for (const { name } of ROWS) {
      const witness = refusals.find(({ rows }) => rows.length === 1 && rows.includes(name));
      if (witness) kept.add(witness.place);
      else failures.push(`No refused object breaks only ${name}. Add one to test/fixtures/validation.`);
    }
    record(trials.filter((one) => kept.has(one.place) && (one.isAccepted || (one.rows.length > 0 && one.errors > 0))));
    console.log(`${ROWS.length} rows, and ${trials.length} changes to ${objects.length} objects.`);
    return failures;
  });
