import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import type { ApiObject } from "../lab/discovery.js";
import { mutantsOf } from "./mutants.js";
import type { Proof } from "./proof.js";
import { ACCEPTED, findingsFor, posterTo } from "./sent-objects.js";

const STRICT = {
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ["ALL"] },
  seccompProfile: { type: "RuntimeDefault" },
};

/** Each is laid over a container's security context, and its pod, which meet the restricted level. */
const CHANGES: readonly { context?: object; container?: object; pod?: object; annotations?: object }[] = [
  {},
  { context: { privileged: true, allowPrivilegeEscalation: true } },
  { context: { runAsUser: 0, procMount: "Default" } },
  { context: { runAsUser: 0, runAsNonRoot: false }, pod: { hostUsers: false } },
  { context: { procMount: "Unmasked" }, pod: { hostUsers: false } },
  { context: { capabilities: { drop: ["ALL"], add: ["NET_BIND_SERVICE", "CHOWN", "NET_ADMIN"] } } },
  { context: { seccompProfile: { type: "Unconfined" }, appArmorProfile: { type: "Unconfined" } } },
  { context: { seLinuxOptions: { type: "container_t", user: "root" } } },
  {
    context: { runAsNonRoot: null, seccompProfile: null },
    pod: { securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: STRICT.seccompProfile } },
  },
  {
    context: { allowPrivilegeEscalation: null, capabilities: null, seccompProfile: null },
    pod: { os: { name: "windows" } },
  },
  { container: { ports: [{ containerPort: 80, hostPort: 80 }] } },
  { container: { livenessProbe: { httpGet: { port: 80, host: "db" } } } },
  { annotations: { "container.apparmor.security.beta.kubernetes.io/web": "unconfined" } },
  { pod: { hostNetwork: true } },
  { pod: { hostPID: true, hostIPC: false } },
  { pod: { initContainers: [{ name: "init", image: "busybox", securityContext: STRICT }] } },
  {
    pod: {
      securityContext: {
        sysctls: [
          { name: "net.ipv4.tcp_syncookies", value: "1" },
          { name: "kernel.msgmax", value: "1" },
        ],
      },
    },
  },
  { pod: { volumes: [{ name: "node", hostPath: { path: "/var" } }] } },
  {
    pod: {
      volumes: [
        { name: "share", nfs: { server: "files", path: "/" } },
        { name: "scratch", emptyDir: {} },
      ],
    },
  },
];

function podsIn(namespace: string): ApiObject[] {
  return CHANGES.map(({ context, container, pod, annotations }, index) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: `pod-${index}`, namespace, ...(annotations && { annotations }) },
    spec: {
      containers: [{ name: "web", image: "nginx", securityContext: { ...STRICT, ...context }, ...container }],
      ...pod,
    },
  }));
}

/** Holds the rule pod-security against the server's own admission, for every change of one field of some pods. */
export const provePodSecurity: Proof = () =>
  withServer(DEFAULT_KUBERNETES, async (server) => {
    const post = posterTo(server);
    const failures: string[] = [];
    for (const level of ["baseline", "restricted"]) {
      const metadata = { name: level, labels: { "pod-security.kubernetes.io/enforce": level } };
      const namespace = { apiVersion: "v1", kind: "Namespace", metadata };
      await post(namespace, "");
      const mutants = podsIn(level).flatMap((pod) => [...mutantsOf(pod)]);
      const findings = await findingsFor(
        mutants.map(({ object }) => object),
        { beside: [namespace] },
      );
      const count = { accepted: 0, refused: 0, reported: 0 };
      for (const [index, { object, change }] of mutants.entries()) {
        const { status, body } = await post(object);
        const finding = findings[index]?.find(({ rule }) => rule === "pod-security");
        if (ACCEPTED.has(status)) {
          count.accepted += 1;
          if (finding) failures.push(`${level} accepts ${change}, and we say: ${finding.help}`);
        } else if (body.includes("violates PodSecurity")) {
          count.refused += 1;
          if (finding) count.reported += 1;
          else console.log(`missed ${change}: ${body.slice(80, 400)}`);
        }
      }
      console.log(`${level}: refused ${count.refused}, reported ${count.reported}. Accepted ${count.accepted}.`);
      if (count.reported < 0.9 * count.refused || count.refused === 0)
        failures.push(`${level}: less than 90% of refusals are reported`);
    }
    return failures;
  });
