import path from "node:path";
import type { Resolved } from "../terraform/evaluate/scope.js";
import { received } from "../terraform/instances/received.js";
import { UNIT_FILE } from "../terraform/load/file-names.js";
import { symbolic } from "../values/symbols.js";
import { object, type Value } from "../values/value.js";
import type { Config } from "./config.js";

/** The folder of the unit that gives a dependency's outputs. Nothing where mock outputs may stand in for them. */
function folderOf(config: Config, name: string): string | undefined {
  const unit = config.includer ?? config;
  const declaring = [...new Set([...unit.merged, config])].flatMap((each) =>
    each.blocks("dependency").flatMap((block) => (block.labels[0]?.text === name ? { each, block } : [])),
  );
  const last = (argument: string): Value | undefined =>
    declaring.map(({ each, block }) => each.argument(block, argument)).findLast(Boolean);
  const isOnly = (value: Value | undefined, wanted: boolean): boolean =>
    value === undefined || (value.kind === "bool" && value.value === wanted);
  const target = last("config_path");
  if (target?.kind !== "string" || !isOnly(last("skip_outputs"), false) || !isOnly(last("enabled"), true))
    return undefined;
  const folder = path.resolve(unit.directory, target.value);
  return path.basename(folder) === UNIT_FILE ? path.dirname(folder) : folder;
}

/** `dependency.NAME.outputs.OUTPUT`, or as much of it as `steps` has. */
export function resolveDependency(
  config: Config,
  [name = "", part, output]: readonly (string | undefined)[],
): Resolved {
  const symbol = `dependency.${name}`;
  if (part !== undefined && part !== "outputs") return { value: symbolic(symbol), stepsUsed: 1 };
  const folder = folderOf(config, name);
  const wanted = part === undefined ? undefined : output;
  const given = folder === undefined ? undefined : config.context.outputOf(folder, wanted);
  if (wanted !== undefined) return { value: received(given, `${symbol}.outputs.${wanted}`), stepsUsed: 3 };
  const outputs = received(given, `${symbol}.outputs`);
  return { value: object(new Map([["outputs", outputs]]), "object", true), stepsUsed: 1 };
}
