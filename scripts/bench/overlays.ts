import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { program } from "../lab/packages.js";
import { measure, UNCACHED } from "./measure.js";

const URL = "https://git.example.com/team/platform.git";
const WORKLOADS = 5;

function workload(name: string): string {
  return `---
apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name} }
spec:
  selector: { matchLabels: { app: ${name} } }
  template:
    metadata: { labels: { app: ${name} } }
    spec:
      containers:
        - name: app
          image: registry.example.com/app:1
          ports: [{ name: http, containerPort: 8080 }]
          envFrom: [{ configMapRef: { name: settings } }]
---
apiVersion: v1
kind: Service
metadata: { name: ${name} }
spec:
  selector: { app: ${name} }
  ports: [{ name: http, port: 80, targetPort: http }]
`;
}

function overlay(index: number): string {
  return `resources: [../../base]
namespace: team-${index}
labels: [{ pairs: { team: t${index} } }]
images: [{ name: registry.example.com/app, newTag: "1.${index}" }]
configMapGenerator: [{ name: settings, behavior: merge, literals: [TEAM=t${index}] }]
patches:
  - target: { kind: Deployment, name: app-0 }
    patch: "- { op: add, path: /spec/replicas, value: 2 }"
`;
}

/** One base, and so many overlays of it. Terraform applies an Application for each. */
export function overlaysOf(size: number): Record<string, string> {
  const overlays = Array.from({ length: size }, (_, index) => [`overlays/${index}/kustomization.yaml`, overlay(index)]);
  return {
    ...(Object.fromEntries(overlays) as Record<string, string>),
    ".tfkubelint.yaml": `repository-urls: [${URL}]\n`,
    "base/kustomization.yaml":
      "resources: [all.yaml]\nconfigMapGenerator: [{ name: settings, literals: [MODE=live] }]\n",
    "base/all.yaml": Array.from({ length: WORKLOADS }, (_, index) => workload(`app-${index}`)).join(""),
    "main.tf": `resource "kubectl_manifest" "team" {
  count = ${size}
  yaml_body = yamlencode({
    apiVersion = "argoproj.io/v1alpha1"
    kind       = "Application"
    metadata   = { name = "team-\${count.index}", namespace = "argocd" }
    spec = {
      project     = "default"
      source      = { repoURL = "${URL}", path = "overlays/\${count.index}" }
      destination = { server = "https://kubernetes.default.svc" }
    }
  })
}
`,
  };
}

/** Lints a repository of overlays, beside `kustomize build` on each in turn. */
export async function compareOverlays(scratch: string): Promise<void> {
  const kustomize = await program("kustomize", "kustomize", "5.8");
  console.log("\n| Overlays | kustomize build on each | Ours | Ratio |\n| --- | --- | --- | --- |");
  for (const size of [10, 100]) {
    const folder = join(scratch, `overlays-${size}`);
    for (const [file, text] of Object.entries(overlaysOf(size))) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), text);
    }
    // A build that fails would be quick.
    execFileSync(kustomize, ["build", "overlays/0"], { cwd: folder, stdio: "ignore" });
    const theirs = await measure(
      ["sh", "-c", 'for each in overlays/*; do "$0" build "$each"; done', kustomize],
      folder,
      { most: 7 },
    );
    const ours = await measure(UNCACHED, folder, { most: 7 });
    console.log(
      `| ${size} | ${theirs.seconds.toFixed(2)} s | ${ours.seconds.toFixed(2)} s | ${(theirs.seconds / ours.seconds).toFixed(1)}× |`,
    );
  }
}
