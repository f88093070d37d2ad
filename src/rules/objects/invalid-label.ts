import { keyFault, LABEL_VALUE } from "../../kubernetes/api/labels.js";
import { nameFault } from "../../kubernetes/api/names.js";
import { partialWritesIn } from "../../kubernetes/links/partial-writes.js";
import { podSecurityLabelFault } from "../../kubernetes/policies/pod-security.js";
import { defineRule, type Field, partsOf, string } from "../api.js";
import { keyAlone } from "../shared/key-place.js";

/** Where each of the API's types keeps a map of labels. */
const LABEL_MAPS = new Map([
  ["ObjectMeta", "labels"],
  ["LabelSelector", "matchLabels"],
  ["PodSpec", "nodeSelector"],
  ["ServiceSpec", "selector"],
]);
/** The server sets this label of a Namespace, whatever it was. */
const OVERWRITTEN = "kubernetes.io/metadata.name";
const VALUE_HELP = `use at most 63 characters: ${LABEL_VALUE.allowed}`;

export default defineRule({
  id: "invalid-label",
  summary: "Labels, selectors and the keys of annotations must have the syntax that the API server accepts",
  level: "error",
  check({ cluster, terraform, versions, report }) {
    function checkKeys(map: Field, what: "label" | "annotation"): void {
      for (const [key, member] of map.entries()) {
        // Only an annotation's prefix may have capitals.
        const fault = keyFault(string(what === "label" ? key : key.toLowerCase()));
        if (!fault) continue;
        report({
          at: keyAlone(member),
          mistake: { name: "key" },
          message: `${member.quotedName} is not a valid ${what} key: it ${fault}`,
          help: `${VALUE_HELP}; a domain and a slash may come first`,
        });
      }
    }

    function checkValue(label: Field): void {
      const fault = nameFault(label.value, LABEL_VALUE);
      if (!fault) return;
      const certainFault = nameFault(label.certain.value, LABEL_VALUE);
      report({
        at: label,
        mistake: { name: certainFault ?? fault },
        isCertain: certainFault !== undefined,
        message: `${label} is not a valid label value: it ${certainFault ?? fault}`,
        help: `${VALUE_HELP}; an annotation can hold any text`,
      });
    }

    function checkLabels(labels: Field, isOfNamespace: boolean): void {
      checkKeys(labels, "label");
      const hasPodSecurity = isOfNamespace && versions.kubernetesFrom("1.23");
      for (const [key, label] of labels.entries()) {
        const wanted = hasPodSecurity && label.text !== undefined && podSecurityLabelFault(key, label.text);
        if (wanted)
          report({
            at: label,
            message: `the API server refuses ${label} as the value of a Namespace's label ${label.quotedName}`,
            help: `use ${wanted}`,
          });
        else if (!isOfNamespace || key !== OVERWRITTEN) checkValue(label);
      }
    }

    for (const { body, kind, isBuiltIn } of terraform ? partialWritesIn(terraform.cluster) : []) {
      checkLabels(body.get("labels"), isBuiltIn && kind === "Namespace");
      for (const name of ["annotations", "template_annotations"]) checkKeys(body.get(name), "annotation");
    }
    for (const [type, name] of LABEL_MAPS) {
      for (const { object, field } of partsOf(cluster, type)) {
        // The server checks the metadata of objects and pod templates, but not that of job or claim templates.
        if (type === "ObjectMeta" && field.path.length > 1 && field.parent?.name !== "template") continue;
        checkLabels(field.get(name), object.qualifiedKind === "Namespace");
        if (type === "ObjectMeta") checkKeys(field.get("annotations"), "annotation");
      }
    }
    for (const { field } of partsOf(cluster, "LabelSelectorRequirement"))
      field.get("values").items().forEach(checkValue);
  },
});
