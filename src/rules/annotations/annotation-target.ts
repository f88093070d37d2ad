import { type Annotation, annotationsIn } from "../../kubernetes/annotations/annotations.js";
import { listIn } from "../../kubernetes/annotations/forms.js";
import { asRead } from "../../kubernetes/annotations/keys.js";
import { actionBackends } from "../../kubernetes/links/ingress.js";
import { concatenate } from "../../values/concatenate.js";
import {
  type Cluster,
  defineRule,
  type Field,
  HOLE,
  type KubeObject,
  pattern,
  perCluster,
  type Report,
  slipOf,
  string,
} from "../api.js";

const FROM_KUBERNETES = "@kubernetescrd";
/** The kind of Traefik's that each annotation names. */
const TRAEFIK_KINDS = new Map([
  ["traefik.ingress.kubernetes.io/router.middlewares", "Middleware"],
  ["traefik.ingress.kubernetes.io/service.middlewares", "Middleware"],
  ["traefik.ingress.kubernetes.io/router.tls.options", "TLSOption"],
  ["traefik.ingress.kubernetes.io/service.serverstransport", "ServersTransport"],
]);

function inBothGroups(kind: string): string[] {
  return [`${kind}.traefik.io`, `${kind}.traefik.containo.us`];
}

/** Traefik's own name for an object. */
function idOf({ namespace, name }: KubeObject): Field {
  return name.with(concatenate([namespace.value, string("-"), name.value]));
}

function withDashes(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "-");
}

const traefikIds = perCluster((cluster: Cluster) => {
  const objects = cluster.objects(...[...new Set(TRAEFIK_KINDS.values())].flatMap(inBothGroups));
  return new Set(objects.map((one) => `${one.world} ${one.kind} ${idOf(one).text ?? ""}`));
});

function traefikTargets(cluster: Cluster, { object, key, value }: Annotation): Report[] {
  const kind = key.startsWith("traefik.") ? TRAEFIK_KINDS.get(asRead(key)) : undefined;
  if (kind === undefined || value.marks?.sensitive || traefikIds(cluster).size === 0) return [];
  const names = listIn(pattern(value.value)).filter((name) => name.endsWith(FROM_KUBERNETES) && !name.includes(HOLE));
  return names.flatMap((written): Report | [] => {
    const id = written.slice(0, -FROM_KUBERNETES.length);
    if (traefikIds(cluster).has(`${object.world} ${kind} ${id}`)) return [];
    const here = cluster.objects(...inBothGroups(kind)).filter(({ world }) => world === object.world);
    const mayBeIt = (one: KubeObject): boolean =>
      idOf(one).compare(id) !== "different" || withDashes(idOf(one).text ?? "") === id;
    // The options of that name are the only ones without a namespace.
    if (here.some(mayBeIt) || (kind === "TLSOption" && id === "default")) return [];
    const bare = here.find(({ name }) => name.text === id);
    const meant = bare ?? here.find((one) => withDashes(id) === idOf(one).text || slipOf(id, [idOf(one).text ?? ""]));
    if (!meant) return [];
    return {
      at: value,
      mistake: { name: id },
      related: [{ at: meant.name, label: `Traefik knows it as ${idOf(meant)}` }],
      because: [meant.namespace],
      message: `${object} names the ${kind} "${written}", which nothing here makes, so Traefik drops the route`,
      help: `write NAMESPACE-NAME${FROM_KUBERNETES}, here with ${idOf(meant)}`,
    };
  });
}

function missingActions(cluster: Cluster, ingress: KubeObject): Report[] {
  const annotations = ingress.get("metadata", "annotations");
  const isForAws = annotations.entries().some(([key]) => key.startsWith("alb.ingress.kubernetes.io/"));
  if (!isForAws || !annotations.isComplete || ingress.leavesToOthers("metadata", "annotations")) return [];
  // Argo Rollouts and its like write the action of a backend that is named after a Service.
  const mayBeWrittenLater = (name: Field): boolean =>
    !/redirect|response|(?<!\d)[345]\d\d(?!\d)/.test(name.text ?? "") ||
    cluster.mayHave("Service", name, ingress.namespace);
  const actions = annotations.entries().flatMap(([key]) => /^alb\.[^/]+\/actions\.(.+)/.exec(key)?.[1] ?? []);
  return actionBackends(ingress).flatMap(({ name }): Report | [] => {
    const { text } = name;
    if (text === undefined || actions.includes(text) || (mayBeWrittenLater(name) && !slipOf(text, actions))) return [];
    return {
      at: name,
      because: [annotations],
      message: `${ingress} has no annotation for the action ${name}, so the controller answers these requests with status 503`,
      help: `add alb.ingress.kubernetes.io/actions.NAME with this name${actions.length > 0 ? `, or use one of: ${actions.join(", ")}` : ""}`,
    };
  });
}

export default defineRule({
  id: "annotation-target",
  summary: "What an annotation names should be there under that name",
  level: "warning",
  check({ cluster, report }) {
    for (const annotation of annotationsIn(cluster)) traefikTargets(cluster, annotation).forEach(report);
    for (const ingress of cluster.objects("Ingress")) missingActions(cluster, ingress).forEach(report);
  },
});
