import { memoized } from "../../support/memo.js";
import type { Cluster } from "./cluster.js";

/** Works something out once for a cluster, however many rules ask. */
export function perCluster<T, C extends Cluster = Cluster>(compute: (cluster: C) => T): (cluster: C) => T {
  return memoized(compute);
}
