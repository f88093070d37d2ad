import { LABEL, nameFault, type NameSyntax, nameSyntaxOf, SUBDOMAIN } from "../../kubernetes/api/names.js";
import { defineRule, type Field, HOLE, pattern, string, wrongValue } from "../api.js";

const RELEASE_NAME: NameSyntax = { ...SUBDOMAIN, longest: 53 };

export default defineRule({
  id: "invalid-name",
  summary: "The name and namespace of an object must be ones that the API server accepts for its kind",
  level: "error",
  check({ cluster, versions, report }) {
    function check(name: Field, syntax: NameSyntax, what: string): void {
      const fault = nameFault(name.value, syntax);
      if (!fault) return;
      // The wrong name of a Namespace is reported there, and not at each object in it.
      const [read] = cluster.reads(name);
      const isOfNamespace = read?.object.kind === "Namespace" && read.object.isCreated;
      if (isOfNamespace && nameFault(read.object.name.value, LABEL)) return;
      const certainFault = nameFault(name.certain.value, syntax);
      const length = Number.isFinite(syntax.longest) ? `at most ${syntax.longest} characters: ` : "";
      report({
        at: name,
        mistake: wrongValue(name),
        isCertain: certainFault !== undefined,
        message: `${name} is not a valid ${what}: it ${certainFault ?? fault}`,
        help: `use ${length}${syntax.allowed}`,
      });
    }

    for (const object of cluster.objects()) {
      const syntax = nameSyntaxOf(object, versions);
      check(object.name, syntax, `name for a ${object.kind}`.replace(/ a (?=[AEIO])/, " an "));
      // Only the newest Kubernetes allows a digit first, and few clusters run it.
      const isUnsure = object.kind === "Service" && object.isBuiltIn && versions.givenKubernetes === undefined;
      if (isUnsure && /^\d/.test(pattern(object.name.value)) && !nameFault(object.name.value, syntax)) {
        report({
          at: object.name,
          level: "warning",
          message: `${object.name} starts with a digit, which Kubernetes before 1.36 rejects for a Service`,
          help: "start it with a letter, or say that the cluster is newer with --kubernetes-version",
        });
      }
      // The server appends letters to a prefix, and shortens it if need be.
      const prefix = object.get("metadata", "generateName");
      const generated = prefix.text && nameFault(string(prefix.text + HOLE), { ...syntax, longest: Infinity });
      if (generated) {
        report({
          at: prefix,
          message: `${prefix} is not a valid start of a name for ${object}: it ${generated}`,
          help: `use ${syntax.allowed}`,
        });
      }
      if (object.isNamespaced !== false) check(object.namespace, LABEL, "namespace");
    }
    for (const release of cluster.releases) {
      check(release.name, RELEASE_NAME, "name for a Helm release");
      check(release.namespace, LABEL, "namespace");
    }
  },
});
