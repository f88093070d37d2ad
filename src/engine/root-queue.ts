import type { Project } from "./project.js";

/** The folders to lint as roots: each module that no other calls, and then whatever those did not cover. */
export class RootQueue {
  private readonly pending: Set<string>;

  constructor(
    private readonly project: Pick<Project, "modules" | "contexts">,
    private readonly children: ReadonlyMap<string, readonly string[]>,
  ) {
    this.pending = new Set(project.modules);
  }

  /** How many modules have been given out or covered. */
  get done(): number {
    return this.project.modules.length - this.pending.size;
  }

  /** Notes the modules that linting a root has reached. */
  cover(root: string, modules: readonly string[]): void {
    const { contexts } = this.project;
    if (contexts.has(root)) return;
    for (const module of modules) if (!contexts.has(module)) this.pending.delete(module);
  }

  *[Symbol.iterator](): Generator<string> {
    const { pending, children } = this;
    const { contexts } = this.project;
    while (pending.size > 0) {
      // A file argument is linted with its own module as the root.
      const called = new Set(
        [...pending].flatMap((module) => (contexts.has(module) ? [] : (children.get(module) ?? []))),
      );
      const uncalled = [...pending].filter((module) => !called.has(module) || contexts.has(module));
      // Modules that call each other in a ring have no root; any of them will do.
      for (const directory of uncalled.length > 0 ? uncalled : [...pending].slice(0, 1)) {
        pending.delete(directory);
        yield directory;
      }
    }
  }
}
