import { type Annotation, annotationsIn } from "../../kubernetes/annotations/annotations.js";
import { controllerOf, homesOf, INGRESS_CONTROLLERS } from "../../kubernetes/annotations/controllers.js";
import { asRead, factsOf } from "../../kubernetes/annotations/keys.js";
import { type Cluster, defineRule, groupBy, type Report } from "../api.js";
import { keyAlone } from "../shared/key-place.js";
import { oneOf } from "../shared/wording.js";

/** Without these, what was meant to be closed is open. */
const PROTECTS = /\/(auth-(url|type|tls-secret)|(white|allow|deny)list-source-range|inbound-cidrs)$/;

function onWrongKind(cluster: Cluster, annotation: Annotation, atHome: readonly Annotation[]): Report | undefined {
  const { object, kind, key, value } = annotation;
  const homes = homesOf(key);
  // One map of annotations often goes on all objects, the right one among them.
  if (!homes || atHome.some((other) => other.value.compare(value) !== "different")) return undefined;
  // Cilium and others copy annotations from an Ingress to a Service of their own.
  if (kind === "Ingress" && key.startsWith("service.") && !controllerOf(cluster, object)) return undefined;
  const places = oneOf(homes.map((home) => (home === "Pod" ? "the pod template" : `the ${home}`)));
  return {
    at: keyAlone(value),
    message: `the annotation ${value.quotedName} has no effect on ${kind === object.kind ? "" : `the ${kind} template of `}${object}`,
    help: `put it on ${places}`,
  };
}

function ofOtherController(cluster: Cluster, ofIngress: readonly Annotation[]): Report | undefined {
  const ingress = ofIngress[0]?.object;
  const { controller, className } = (ingress && controllerOf(cluster, ingress)) ?? {};
  if (!controller || !className) return undefined;
  const isUnder = (prefix: string): Annotation[] => ofIngress.filter(({ key }) => key.startsWith(prefix));
  // With annotations for both, it is written to run under either.
  if (isUnder(controller.prefix).length > 0) return undefined;
  for (const { name, prefix } of INGRESS_CONTROLLERS) {
    const foreign = isUnder(prefix);
    const protecting = foreign.find(({ key }) => PROTECTS.test(key));
    const shown = protecting ?? foreign[0];
    if (!shown) continue;
    return {
      at: keyAlone(shown.value),
      level: protecting ? "warning" : "note",
      related: [{ at: className, label: `the class of ${controller.name}` }],
      message: `${ingress} is served by ${controller.name}, and its annotation ${shown.value.quotedName} is for ${name}`,
      help: `use the settings of ${controller.name}, or change the class`,
    };
  }
  return undefined;
}

export default defineRule({
  id: "annotation-ignored",
  summary: "An annotation should be on an object that its controller reads",
  level: "warning",
  check({ cluster, report }) {
    const known = annotationsIn(cluster).filter(({ key, value }) => factsOf(key) && !value.isEmpty);
    for (const alike of groupBy(known, ({ key }) => asRead(key)).values()) {
      const homes = homesOf(alike[0]?.key ?? "");
      const atHome = alike.filter(({ kind }) => homes?.includes(kind));
      // An operator may copy the annotations of a custom resource to what it makes.
      for (const annotation of alike.filter(({ object, kind }) => object.isBuiltIn && !homes?.includes(kind))) {
        const found = onWrongKind(cluster, annotation, atHome);
        if (found) report(found);
      }
    }
    const ofIngresses = known.filter(({ kind }) => kind === "Ingress");
    for (const own of groupBy(ofIngresses, ({ object }) => object).values()) {
      const found = ofOtherController(cluster, own);
      if (found) report(found);
    }
  },
});
