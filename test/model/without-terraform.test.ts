import path from "node:path";
import { expect, test } from "vitest";
import { rootsIn } from "../../src/engine/roots/definition.js";
import { findingsFrom } from "../../src/engine/roots/findings.js";
import { evaluateRoot } from "../../src/engine/roots/root.js";
import { runRules } from "../../src/engine/roots/run-rules.js";
import { openProject } from "../../src/engine/run/project.js";
import { Suppressions } from "../../src/engine/suppress/suppressions.js";
import { Cluster, type Source } from "../../src/kubernetes/model/cluster.js";
import { yamlSource } from "../../scripts/prove/yaml-source.js";
import { RULES } from "../../src/rules/index.js";
import { PROJECT, project } from "../support/lint.js";

const YAML = `apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: shop }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: wbe } }
    spec:
      containers:
        - name: web
          image: web
          imagePullPolciy: Always
          env:
            - name: A
              valueFrom: { secretKeyRef: { name: db, key: pasword } }
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: { name: web }
---
apiVersion: v1
kind: ConfigMap
# tfkubelint-ignore: invalid-name
metadata: { name: Accepted_Name }
`;
const SECRET = "apiVersion: v1\nkind: Secret\nmetadata: { name: db, namespace: shop }\nstringData: { password: a }\n";

/** The YAML under k8s as one cluster, with or without what main.tf makes. */
function check(files: Record<string, string>, withTerraform = false) {
  const opened = openProject(project({ "main.tf": "", ...files }), RULES);
  const [definition] = rootsIn(opened, PROJECT);
  const sources: Source[] = [yamlSource(opened.loader, [path.join(PROJECT, "k8s")])];
  if (withTerraform) sources.push(evaluateRoot(opened, definition).cluster);
  const root = { ...definition, cluster: new Cluster(sources, opened.loader) };
  const { drafts, bugs } = runRules(opened, root, RULES);
  expect(bugs).toEqual([]);
  const { findings, suppressed } = findingsFrom(opened, root, drafts, new Suppressions(root.cluster.files));
  const lines = findings.map(({ rule, location }) => `${location.file}:${location.line} ${rule}`).sort();
  return { findings, suppressed, lines };
}

test("plain YAML gets the findings of the rules on objects, and can suppress them", () => {
  const { lines, suppressed } = check({ "k8s/all.yaml": YAML, "k8s/secret.yaml": SECRET });
  expect(lines).toEqual([
    "k8s/all.yaml:12 manifest-schema",
    "k8s/all.yaml:15 missing-key",
    "k8s/all.yaml:17 removed-api",
    "k8s/all.yaml:5 selector-mismatch",
  ]);
  expect(suppressed).toMatchObject([{ rule: "invalid-name" }]);
});

test("its secrets are masked", () => {
  const secret = "{ apiVersion: v1, kind: Secret, metadata: { name: Bad_Name }, stringData: { a: Hunter2Hunter2 } }\n";
  const { findings } = check({ "k8s/secret.yaml": secret });
  expect([findings.length, JSON.stringify(findings).includes("Hunter2")]).toEqual([1, false]);
});

test("its objects meet Terraform's, and the rules that need Terraform see only Terraform's", () => {
  const terraform = `resource "kubernetes_secret" "db" {
  metadata {
    name      = "db"
    namespace = "shop"
  }
  data = { password = base64encode("a") }
}
`;
  expect(check({ "k8s/all.yaml": YAML, "main.tf": terraform }, true).lines).toEqual(
    expect.arrayContaining(["k8s/all.yaml:15 missing-key", "main.tf:6 secret-double-encoded"]),
  );
});
