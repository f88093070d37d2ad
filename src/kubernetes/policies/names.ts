import type { Cluster } from "../model/cluster.js";
import { policiesIn } from "./policies.js";

/** The names of the policies in a root, whether or not they are bound. Nothing if one of the names cannot be told. */
export function policyNamesIn(cluster: Cluster): string[] | undefined {
  const { all, problems } = policiesIn(cluster);
  const installed = [...cluster.objects("ValidatingAdmissionPolicy")].map(({ name }) => name.text);
  if (problems.length > 0 || !installed.every((name) => name !== undefined)) return undefined;
  return [...new Set([...all.map(({ name }) => name), ...installed])];
}
