import { isInside } from "../../files/paths.js";
import type { ModuleNode } from "../../terraform/load/module-tree.js";
import { moduleAddressOf, ownCallTo } from "../findings/in-downloads.js";
import type { IsOwn } from "../findings/inputs.js";
import type { Notice } from "./not-checked.js";
import type { Root } from "./root.js";

/** Moves the notices about downloaded code to the user's call or unit. A path in a cache means nothing in a report. */
export function atOwnPlaces({ cluster, unit }: Root, notices: Notice[]): Notice[] {
  const { loader, tree } = cluster.configuration;
  const isOwn: IsOwn = ({ file }) => !loader.isDownloaded(file.path);
  const nodeOf = ({ at, instance, node }: Notice): ModuleNode | undefined =>
    node ??
    instance?.module.node ??
    tree.nodes.findLast(({ module, cached }) => isInside(cached?.folder ?? module.directory, at.file.path));
  return notices.map((notice) => {
    if (isOwn(notice.at)) return notice;
    const node = nodeOf(notice);
    const at = ownCallTo(node, isOwn) ?? unit?.sourceAt;
    if (!at) return notice;
    // Several calls of one module now share a place, and each still counts.
    const within = node?.key ? `in ${moduleAddressOf(node)}, ` : "";
    return { ...notice, at, message: within + notice.message, cause: notice.cause && within + notice.cause };
  });
}
