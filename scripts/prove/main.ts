import { proveCases } from "./cases.js";
import { proveCel } from "./cel.js";
import { proveChanges } from "./changes.js";
import { proveCustomMutations } from "./custom-mutations.js";
import { proveFixes } from "./fixes.js";
import { proveHelmMigration } from "./helm-migration.js";
import { proveMigration } from "./migration.js";
import { proveMutations } from "./mutations.js";
import { proveObjects } from "./objects.js";
import { provePlans } from "./plans.js";
import { provePodSecurity } from "./pod-security.js";
import { provePolicies } from "./policies.js";
import type { Proof } from "./proof.js";
import { proveRequiredFields } from "./required-fields.js";
import { proveShippedKinds } from "./shipped-kinds.js";
import { proveTables } from "./tables.js";
import { proveTypedMutations } from "./typed-mutations.js";

/** Proofs by the name that selects them. Any other name is a rule, or RULE/CASE, for the proof of the cases. */
const PROOFS: Readonly<Record<string, Proof>> = {
  cases: proveCases,
  cel: proveCel,
  changes: proveChanges,
  "custom-mutations": proveCustomMutations,
  fixes: proveFixes,
  "helm-migration": proveHelmMigration,
  migration: proveMigration,
  mutations: proveMutations,
  objects: proveObjects,
  plans: provePlans,
  "pod-security-levels": provePodSecurity,
  policies: provePolicies,
  "required-fields": proveRequiredFields,
  "shipped-kinds": proveShippedKinds,
  tables: proveTables,
  "typed-mutations": proveTypedMutations,
};

const names = process.argv.slice(2);
const rules = names.filter((name) => !Object.hasOwn(PROOFS, name));
const failures: string[] = [];

// An exit, unlike a signal, stops the lab's servers.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

for (const [name, proof] of Object.entries(PROOFS)) {
  if (names.length === 0 || names.includes(name) || (name === "cases" && rules.length > 0)) {
    failures.push(...(await proof(rules)));
  }
}
for (const failure of failures) console.error(`\n${failure}`);
console.log(failures.length === 0 ? "\nEverything holds." : `\n${failures.length} did not hold.`);
process.exitCode = failures.length === 0 ? 0 : 1;
