import { minorOf } from "../../kubernetes/api/versions.js";
import type { Project } from "../run/project.js";
import { likelyChildren } from "./callers.js";

/** What a root tells about the rest of the repository. */
export interface Reach {
  /** The modules and YAML files that it has reached. */
  readonly covered: readonly string[];
  /** Its version of Kubernetes, or the oldest that it may have, if the config or the code says. */
  readonly kubernetes: string | undefined;
}

/** The folders to lint as roots: first each module that no other calls, and then the modules that those did not reach. */
export class RootQueue {
  /** The modules that some other seems to call. */
  readonly called: ReadonlySet<string>;
  /** The modules and YAML files that the roots so far have reached. */
  readonly covered = new Set<string>();
  /** Of the roots so far. */
  oldestKubernetes: string | undefined;
  private readonly pending: Set<string>;

  /** `children` has every module to lint, with the modules that it calls. */
  constructor(private readonly children: ReadonlyMap<string, readonly string[]>) {
    this.pending = new Set(children.keys());
    this.called = new Set([...children.values()].flat());
  }

  /** How many modules have been given out or covered. */
  get done(): number {
    return this.children.size - this.pending.size;
  }

  /** Takes the modules that a root has reached off the queue. */
  cover({ covered, kubernetes }: Reach): void {
    if (kubernetes !== undefined && minorOf(kubernetes) <= minorOf(this.oldestKubernetes ?? kubernetes))
      this.oldestKubernetes = kubernetes;
    for (const module of covered) {
      this.pending.delete(module);
      this.covered.add(module);
    }
  }

  *[Symbol.iterator](): Generator<string> {
    for (const round of this.rounds()) yield* round;
  }

  /** The folders of a round do not depend on each other. The next round depends on what they cover. */
  *rounds(): Generator<string[]> {
    const { pending, children } = this;
    while (pending.size > 0) {
      const called = new Set([...pending].flatMap((module) => children.get(module) ?? []));
      const uncalled = [...pending].filter((module) => !called.has(module));
      // Modules that call each other in a ring have no root; any of them will do.
      const round = uncalled.length > 0 ? uncalled : [...pending].slice(0, 1);
      for (const directory of round) pending.delete(directory);
      yield round;
    }
  }
}

export function queueOf(
  project: Project,
  childrenOf = (module: string): readonly string[] => likelyChildren(project, module),
): RootQueue {
  return new RootQueue(new Map(project.modules.map((module) => [module, childrenOf(module)])));
}
