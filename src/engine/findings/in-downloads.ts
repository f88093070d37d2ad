import { isInside } from "../../files/paths.js";
import type { Range } from "../../files/source.js";
import { Field } from "../../kubernetes/model/field.js";
import type { ModuleNode } from "../../terraform/load/module-tree.js";
import type { Report } from "../rule.js";
import { evidenceOf } from "./evidence.js";
import { locationOf } from "./locations.js";
import { inputOf, inputsIn, type IsOwn } from "./inputs.js";

/** The user's own call that leads to a downloaded module. */
export function ownCallTo(node: ModuleNode | undefined, isOwn: IsOwn): Range | undefined {
  const { caller } = node ?? {};
  return caller && (isOwn(caller.call.block) ? caller.call.block.header : ownCallTo(caller.node, isOwn));
}

/** As `module.eks.module.addons`. */
export function moduleAddressOf({ key }: ModuleNode): string {
  return `module.${key.replaceAll(".", ".module.")}`;
}

/** As `, at main.tf:12 of module.eks`. It is the same wherever the download lies. */
export function placeWithin(range: Range, node: ModuleNode | undefined, isOwn: IsOwn): string {
  const [code] = node?.module.files ?? [];
  if (!node || !code || isOwn({ file: code.file, start: 0, end: 0 })) return "";
  const { directory } = node.module;
  if (!isInside(directory, range.file.path)) return placeWithin(range, node.caller?.node, isOwn);
  const { file, line } = locationOf(range, directory);
  return `, at ${file}:${line}${node.caller ? ` of ${moduleAddressOf(node)}` : ""}`;
}

/**
 * The user's place for a report in a downloaded module: the argument that is its value, or else one that it rests on,
 * or else the call. Nothing if the root module itself is downloaded.
 */
export function placeInCaller(
  report: Report,
  node: ModuleNode | undefined,
  isOwn: IsOwn,
): { range: Range; label: string | undefined; isCall?: true } | undefined {
  const call = ownCallTo(node, isOwn);
  if (!call) return undefined;
  const own = report.at instanceof Field ? report.at.value : undefined;
  const exact = own && inputOf(own, isOwn);
  if (exact) return { range: exact, label: report.label };
  // What a collection is made from says little about a field that it lacks.
  const scalars = evidenceOf(report).filter(({ value }) => value.kind !== "object" && value.kind !== "list");
  const [input] = scalars.flatMap(({ value }) => inputsIn(value, isOwn));
  const within = placeWithin(report.at.range, node, isOwn);
  return input
    ? { range: input, label: `the module uses this${within}` }
    : { range: call, label: `in this module${within}`, isCall: true };
}

/** What was read of the nearest module that has no pinned version, on the way to this one. */
export function unpinnedRead(node: ModuleNode | undefined): string | undefined {
  return node && (node.cached?.unpinned ?? unpinnedRead(node.caller?.node));
}
