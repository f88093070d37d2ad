import type { Cluster } from "./cluster.js";

/** Works something out once for a cluster, however many rules ask. */
export function perCluster<T, C extends Cluster = Cluster>(compute: (cluster: C) => T): (cluster: C) => T {
  const results = new WeakMap<C, T>();
  return (cluster) => {
    const result = results.get(cluster) ?? compute(cluster);
    results.set(cluster, result);
    return result;
  };
}
