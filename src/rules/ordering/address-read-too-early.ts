import { flatSteps } from "../../hcl/walk.js";
import { resourceVertex, vertexOf } from "../../terraform/graph.js";
import {
  addressOf,
  attributeOf,
  type Block,
  contains,
  defineTerraformRule,
  expressionAt,
  type Field,
  gateOf,
  groupBy,
  type Place,
  type Range,
  type Report,
  type TerraformCluster,
  type TerraformObject,
} from "../api.js";
import { attributeReads } from "../shared/attribute-reads.js";

/** Whether a reference takes one item of the list `ingress`, which fails while that is empty. */
function indexesAddress(range: Range): boolean {
  const reference = expressionAt(range);
  // The resource itself may be named "ingress".
  const steps = reference?.kind === "reference" ? flatSteps(reference.steps.slice(addressOf(reference).length)) : [];
  return steps.some((step, index) => {
    const next = steps[index + 1];
    return (
      step.kind === "attribute" && step.name === "ingress" && next?.kind === "index" && next.key.kind === "literal"
    );
  });
}

function holdsDynamic({ blocks }: Block): boolean {
  return blocks.some((block) => block.type === "dynamic" || holdsDynamic(block));
}

/** Why an object has no address when its resource is done. */
function lackOfAddress(
  object: TerraformObject,
): (Pick<Report, "level" | "help"> & { field: Field; words: string }) | undefined {
  const [type, waits] = [object.get("spec", "type").or("ClusterIP"), object.argument("wait_for_load_balancer")];
  if (object.kind === "Service" && type.compare("LoadBalancer") === "different") {
    return {
      field: type,
      level: "error",
      words: `is of type ${type}, and never gets one`,
      help: 'make its type "LoadBalancer", or read its cluster_ip',
    };
  }
  if (waits.or(String(object.kind === "Service")).text !== "false") return undefined;
  return {
    field: waits,
    words: "does not wait for one, so the first apply fails",
    help: "set wait_for_load_balancer = true",
  };
}

/** The object that a data source reads, if it comes straight after the resource that makes it. */
function justMade(cluster: TerraformCluster, read: TerraformObject): TerraformObject | undefined {
  const made = cluster.resolve(read, read.kind, read.name);
  const { graph } = cluster.configuration;
  const awaited = attributeOf(read.instance.resource.block, "depends_on");
  const awaitsOthers =
    awaited &&
    (awaited.kind !== "tuple" ||
      awaited.items.some(
        (item) => item.kind !== "reference" || addressOf(item).address !== made?.instance.resource.address,
      ));
  return made?.schema && !awaitsOthers && graph.orders(made.instance, read.instance) ? made : undefined;
}

/** The variable that sets the field may also switch off the block that reads the address. */
function mayBeSwitchedOff({ range, node }: Place, field: Field): boolean {
  if (!field.isWritten || expressionAt(field.range)?.kind === "literal") return false;
  const holder = node?.module.files.flatMap(({ blocks }) => blocks).find((block) => contains(block, range));
  return holder !== undefined && (gateOf(holder) !== undefined || holdsDynamic(holder));
}

export default defineTerraformRule({
  id: "address-read-too-early",
  summary: "The address of a load balancer can be read only from a resource that waits for it",
  level: "warning",
  check({ cluster, report }) {
    const typed = cluster.all.filter(({ kind, schema }) => schema && (kind === "Service" || kind === "Ingress"));
    if (typed.length === 0) return;
    const byBlock = groupBy(typed, ({ instance }) => resourceVertex(instance));
    for (const { at, resource, isConditional } of attributeReads(cluster.configuration, "load_balancer")) {
      if (isConditional || !at.node || !indexesAddress(at.range)) continue;
      const objects = (byBlock.get(vertexOf(at.node, resource.address)) ?? []).map((object) =>
        resource.mode === "data" ? justMade(cluster, object) : object,
      );
      const lacks = objects.map((object) => object && lackOfAddress(object));
      const [[object], [lack]] = [objects, lacks];
      if (!object || !lack || lacks.includes(undefined) || mayBeSwitchedOff(at, lack.field)) continue;
      report({
        at,
        level: lack.level,
        message: `this reads the address of a load balancer, but ${object} ${lack.words}`,
        related: [{ at: lack.field, label: `the ${object.kind}` }],
        help: lack.help,
      });
    }
  },
});
