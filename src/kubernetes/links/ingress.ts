import type { ReleaseSpan } from "../../terraform/version-constraint.js";
import { alternativesOf } from "../model/alternatives.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";

/** The provider releases that mishandle an empty `tls` block. */
export const DROPS_EMPTY_TLS: ReleaseSpan = { last: "2.24.0", next: "2.25.0" };

export interface ServiceBackend {
  readonly name: Field;
  /** A number or a name; absent if there is neither. */
  readonly port: Field;
}

export function isBetaIngress({ apiVersion }: KubeObject): boolean {
  return apiVersion === "extensions/v1beta1" || apiVersion === "networking.k8s.io/v1beta1";
}

export function ingressPaths(ingress: KubeObject): Field[] {
  return ingress
    .get("spec", "rules")
    .items()
    .flatMap((rule) => rule.get("http", "paths").items());
}

export function ingressBackends(ingress: KubeObject): Field[] {
  const fallback = ingress.get("spec", isBetaIngress(ingress) ? "backend" : "defaultBackend");
  return [fallback, ...ingressPaths(ingress).map((path) => path.get("backend"))]
    .flatMap((backend) => backend.sides())
    .filter(({ isAbsent }) => !isAbsent);
}

function serviceOf(backend: Field, isBeta: boolean): ServiceBackend {
  if (isBeta) return { name: backend.get("serviceName"), port: backend.get("servicePort") };
  const number = backend.get("service", "port", "number");
  return {
    name: backend.get("service", "name"),
    // The server takes 0 as no number.
    port: number.isAbsent || number.number === 0 ? backend.get("service", "port", "name") : number,
  };
}

/** AWS's controller reads a backend with this port as the name of an action, not of a Service. */
const ACTION_PORT = "use-annotation";

export function serviceBackends(ingress: KubeObject): ServiceBackend[] {
  return namedBackends(ingress).filter(({ port }) => port.text !== ACTION_PORT);
}

export function actionBackends(ingress: KubeObject): ServiceBackend[] {
  return namedBackends(ingress).filter(({ port }) => port.text === ACTION_PORT);
}

function namedBackends(ingress: KubeObject): ServiceBackend[] {
  return ingressBackends(ingress)
    .map((backend) => serviceOf(backend, isBetaIngress(ingress)))
    .flatMap(({ name, port }) => alternativesOf(name, [port]).map((side) => ({ name: side, port })))
    .filter(({ name }) => !name.isAbsent);
}

export function tlsBlocks(ingress: KubeObject): Field[] {
  return ingress.get("spec", "tls").items();
}

/** The fields that make a `tls` block certainly empty; nothing if it may hold something. */
export function emptinessOf(tls: Field): Field[] | undefined {
  const fields = [tls.get("hosts"), tls.get("secretName")];
  return fields.every(({ isEmpty }) => isEmpty) ? fields : undefined;
}
