import path from "node:path";
import type { ModuleInstance } from "../terraform/instances/module-instance.js";
import { UNIT_FILE } from "../terraform/load/file-names.js";
import type { Loader } from "../terraform/load/loader.js";
import { object, unknown, type Value } from "../values/value.js";
import type { Host, UnitAddress } from "./context.js";
import { expandStack } from "./stacks.js";

/** How many units are evaluated inside one another, so that a long chain does not fill the call stack. */
const MOST_NESTED = 8;

interface Request {
  readonly key: string;
  compute(): Value;
}

/** Unwinds to the first unit, which works this request out and then tries its own again. */
class Postponed extends Error {
  constructor(readonly request: Request) {
    super("an output is worked out first");
  }
}

/**
 * The outputs that were worked out with one loader, as many units depend on the same few. What is kept does not
 * depend on who asked first: a chain has no limit, and all that leads into a ring is unknown as a whole.
 */
class Outputs {
  private readonly results = new Map<string, Value | "ring">();
  private readonly underWay = new Set<string>();
  private depth = 0;
  private hasMetRing = false;

  get(request: Request): Value | undefined {
    const { key } = request;
    if (!this.results.has(key) && !this.underWay.has(key)) {
      if (this.depth >= MOST_NESTED) throw new Postponed(request);
      if (this.depth > 0) this.workOut(request);
      else this.workOutChain(request);
    }
    const result = this.results.get(key) ?? "ring";
    this.hasMetRing ||= result === "ring";
    return result === "ring" ? undefined : result;
  }

  private workOutChain(first: Request): void {
    const waiting = [first];
    try {
      for (let request = waiting.pop(); request; request = waiting.pop()) {
        try {
          this.workOut(request);
        } catch (error) {
          if (!(error instanceof Postponed)) throw error;
          this.underWay.add(request.key);
          waiting.push(request, error.request);
        }
      }
    } finally {
      this.underWay.clear();
    }
  }

  private workOut(request: Request): void {
    const { hasMetRing } = this;
    this.hasMetRing = false;
    this.underWay.add(request.key);
    this.depth += 1;
    try {
      const value = request.compute();
      this.results.set(request.key, this.hasMetRing ? "ring" : value);
    } finally {
      this.depth -= 1;
      this.underWay.delete(request.key);
      this.hasMetRing = hasMetRing;
    }
  }
}

const byLoader = new WeakMap<Loader, Outputs>();

function outputsOf(module: ModuleInstance | undefined, name: string | undefined): Value {
  if (!module) return unknown();
  if (name !== undefined) return module.output(name) ?? unknown();
  const { outputs, isWhole } = module.declarations;
  return object(new Map([...outputs.keys()].map((key) => [key, module.output(key) ?? unknown()])), "object", !isWhole);
}

/** An output of the unit in `directory`, which `asker` depends on. Nothing where it leads into a ring of units. */
export function dependencyOutput(
  host: Host,
  asker: UnitAddress,
  directory: string,
  name: string | undefined,
  rootOf: (address: UnitAddress) => ModuleInstance | undefined,
): Value | undefined {
  const outputs = byLoader.get(host.loader) ?? new Outputs();
  byLoader.set(host.loader, outputs);
  return outputs.get({
    key: JSON.stringify([directory, name, asker.stack?.file]),
    compute() {
      const siblings = asker.stack ? expandStack(host, asker.stack.file).units : [];
      const sibling = siblings.find((unit) => unit.directory === directory);
      return outputsOf(rootOf(sibling ?? { directory, file: path.join(directory, UNIT_FILE) }), name);
    },
  });
}
