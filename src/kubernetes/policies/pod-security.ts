import { NEWEST_KUBERNETES } from "../api/kinds.js";
import { HANDLERS, type Pods } from "../links/pods.js";
import type { Field } from "../model/field.js";
import { isGiven } from "../model/parts.js";
import { builtInSchema } from "../schema/built-in.js";

export type PodSecurityLevel = "baseline" | "restricted";

/** The versions that decide what a level means, as minors. Infinity stands for the newest, whichever that is. */
export interface Standard {
  readonly level: PodSecurityLevel;
  /** That of the cluster, or the older one to which the namespace pins the level. */
  readonly minor: number;
  readonly clusterMinor: number;
}

/** A way in which pods certainly fall short of a Pod Security Standard. */
export interface Shortfall {
  readonly at: Field;
  /** What the standard asks, as words to follow "must". */
  readonly must: string;
  readonly because?: readonly Field[];
  /** It is a missing setting, which a mutating webhook may add, or the cluster may be too old to mind it. */
  readonly isInDoubt?: boolean;
}

const BASELINE_CAPABILITIES =
  "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT".split(
    " ",
  );
/** By the minor that first allows them. */
const SAFE_SYSCTLS: ReadonlyMap<number, RegExp> = new Map([
  [
    0,
    /^(kernel\.shm_rmid_forced|net\.ipv4\.(ip_local_port_range|ip_unprivileged_port_start|ping_group_range|tcp_syncookies))$/,
  ],
  [27, /^net\.ipv4\.ip_local_reserved_ports$/],
  [29, /^net\.ipv4\.tcp_(fin_timeout|keepalive_(time|intvl|probes))$/],
  [32, /^net\.ipv4\.tcp_[rw]mem$/],
  [37, /^net\.ipv4\.tcp_(slow_start_after_idle|notsent_lowat)$/],
]);
const NEWEST_STANDARD = 37;
const SELINUX_TYPES = ["", "container_t", "container_init_t", "container_kvm_t"];
const APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";
const RESTRICTED_VOLUMES =
  "name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret".split(" ");

function where(fields: readonly Field[], isWrong: (text: string) => boolean, must: string): Shortfall[] {
  return fields.filter(({ text }) => text !== undefined && isWrong(text)).map((at) => ({ at, must }));
}

function isSafeSysctl(name: string, minor: number): boolean {
  // Each few releases allow more of the network's settings.
  const mayBeNewlySafe = minor > NEWEST_STANDARD && minor < Infinity && name.startsWith("net.");
  return mayBeNewlySafe || [...SAFE_SYSCTLS].some(([since, names]) => minor >= since && names.test(name));
}

/** From 1.35 on, the levels ask less of a pod in a user namespace. */
function mayBeExcused(spec: Field, minor: number): boolean {
  return minor >= 35 && spec.get("hostUsers").or("true").text !== "true";
}

function unmaskedProcs({ containers }: Pods, { clusterMinor }: Standard): Shortfall[] {
  // An older server drops the field.
  const mounts = clusterMinor >= 33 ? containers.map((container) => container.get("securityContext", "procMount")) : [];
  return where(mounts, (mount) => mount === "Unmasked", "not unmask /proc");
}

function otherHosts({ containers }: Pods, { minor }: Standard): Shortfall[] {
  const handlers = minor >= 34 ? containers.flatMap((container) => HANDLERS.map((path) => container.get(...path))) : [];
  const hosts = handlers.flatMap((handler) => [handler.get("httpGet", "host"), handler.get("tcpSocket", "host")]);
  return where(hosts, Boolean, "name no host in a probe or a lifecycle hook").map((shortfall) => ({
    ...shortfall,
    isInDoubt: minor === Infinity,
  }));
}

/** The provider sends false for a security_context that leaves it out. A pod's block with nothing in it is not sent. */
function sentAsRoot({ object }: Pods, contexts: readonly Field[]): Shortfall[] {
  return contexts
    .filter((context) => object.origin.rebuildsObject && context.get("runAsNonRoot").isAbsent && !context.isEmpty)
    .map((context) => ({
      at: context.key,
      because: [context.get("runAsNonRoot")],
      must: "have run_as_non_root = true in each security_context, since the provider sends false where it is left out",
    }));
}

function baseline(pods: Pods, standard: Standard): Shortfall[] {
  const { template, spec, containers } = pods;
  const { minor } = standard;
  const profiles = template
    .get("metadata", "annotations")
    .entries()
    .flatMap(([key, profile]) => (key.startsWith(APPARMOR_ANNOTATION) ? [profile] : []));
  const contexts = [spec, ...containers].map((holder) => holder.get("securityContext"));
  const inContexts = (...path: string[]): Field[] => contexts.map((context) => context.get(...path));
  const isTrue = (text: string): boolean => text === "true";
  const hostPaths = spec
    .get("volumes")
    .items()
    .map((volume) => volume.get("hostPath"));
  const hostPorts = containers
    .flatMap((container) => container.get("ports").items())
    .map((port) => port.get("hostPort"));
  return [
    ...where(
      ["hostNetwork", "hostPID", "hostIPC"].map((name) => spec.get(name)),
      isTrue,
      "not share the node's network, processes or IPC",
    ),
    ...where(inContexts("privileged"), isTrue, "not be privileged"),
    ...where(inContexts("windowsOptions", "hostProcess"), isTrue, "not be host processes"),
    ...where(
      inContexts("capabilities", "add").flatMap((added) => added.items()),
      (name) => !BASELINE_CAPABILITIES.includes(name),
      "add only the default capabilities",
    ),
    ...hostPaths.filter(isGiven).map((at) => ({ at: at.key, must: "not mount a path of the node" })),
    ...where(hostPorts, (port) => port !== "0", "not use a port of the node"),
    ...where(
      [...inContexts("seccompProfile", "type"), ...inContexts("appArmorProfile", "type")],
      (type) => type === "Unconfined",
      "not be unconfined",
    ),
    ...where(
      profiles,
      (profile) => !/^($|runtime\/default$|localhost\/)/.test(profile),
      'name the AppArmor profile "runtime/default" or "localhost/…" in an annotation',
    ),
    ...otherHosts(pods, standard),
    ...(standard.level === "baseline" && mayBeExcused(spec, minor) ? [] : unmaskedProcs(pods, standard)),
    ...where(
      inContexts("seLinuxOptions", "type"),
      (type) => !SELINUX_TYPES.includes(type) && !(type === "container_engine_t" && minor >= 31),
      "use a container's SELinux type",
    ),
    ...where(
      [...inContexts("seLinuxOptions", "user"), ...inContexts("seLinuxOptions", "role")],
      Boolean,
      "not set an SELinux user or role",
    ),
    ...where(
      spec
        .get("securityContext", "sysctls")
        .items()
        .map((sysctl) => sysctl.get("name")),
      (name) => !isSafeSysctl(name, minor),
      "set only safe sysctls",
    ),
  ];
}

/** A type of volume that we do not know may be a new one that the level allows. */
function isForbiddenVolume(type: string): boolean {
  const pod = builtInSchema(NEWEST_KUBERNETES, "v1", "Pod")?.fields?.get("spec");
  return !RESTRICTED_VOLUMES.includes(type) && pod?.fields?.get("volumes")?.members?.fields?.has(type) === true;
}

function restricted(pods: Pods, { minor }: Standard): Shortfall[] {
  const { spec, containers } = pods;
  const pod = spec.get("securityContext");
  const contexts = containers.map((container) => container.get("securityContext"));
  const inContexts = (...path: string[]): Field[] => contexts.map((context) => context.get(...path));
  const lacking = (fields: readonly Field[], must: string, because: Field[] = []): Shortfall[] =>
    because.every(({ isAbsent }) => isAbsent)
      ? fields.filter(({ isAbsent }) => isAbsent).map((at) => ({ at, must, because, isInDoubt: true }))
      : [];
  const drops = inContexts("capabilities", "drop").filter(
    (drop) => drop.isComplete && drop.items().every((name) => name.compare("ALL") === "different"),
  );
  const otherVolumes = spec
    .get("volumes")
    .items()
    .flatMap((volume) => volume.entries())
    .filter(([type, source]) => isForbiddenVolume(type) && type !== "hostPath" && isGiven(source));
  const asNonRoot = [
    ...sentAsRoot(pods, [pod, ...contexts]),
    ...where(
      [pod.get("runAsNonRoot"), ...inContexts("runAsNonRoot")],
      (text) => text === "false",
      "set runAsNonRoot to true",
    ),
    ...lacking(inContexts("runAsNonRoot"), "set runAsNonRoot to true", [pod.get("runAsNonRoot")]),
    ...where([pod.get("runAsUser"), ...inContexts("runAsUser")], (user) => user === "0", "not run as user 0"),
  ];
  const onLinux = [
    ...where(
      inContexts("allowPrivilegeEscalation"),
      (text) => text === "true",
      "set allowPrivilegeEscalation to false",
    ),
    ...lacking(inContexts("allowPrivilegeEscalation"), "set allowPrivilegeEscalation to false"),
    ...drops.map((at) => ({ at, must: 'drop the capabilities "ALL"', isInDoubt: true })),
    ...where(
      inContexts("capabilities", "add").flatMap((added) => added.items()),
      (name) => name !== "NET_BIND_SERVICE" && BASELINE_CAPABILITIES.includes(name),
      "add no capability but NET_BIND_SERVICE",
    ),
    ...lacking(inContexts("seccompProfile", "type"), 'set the seccomp profile "RuntimeDefault" or "Localhost"', [
      pod.get("seccompProfile", "type"),
    ]),
  ];
  return [
    ...otherVolumes.map(([, at]) => ({ at: at.key, must: "mount storage through a claim" })),
    ...(mayBeExcused(spec, minor) ? [] : asNonRoot),
    ...(minor < 25 || spec.get("os", "name").or("linux").text === "linux" ? onLinux : []),
  ];
}

export function shortfallsOf(pods: Pods, standard: Standard): Shortfall[] {
  return [...baseline(pods, standard), ...(standard.level === "restricted" ? restricted(pods, standard) : [])];
}

/** What a Namespace's label must be, if it is one of Pod Security's and the server refuses its value. */
export function podSecurityLabelFault(key: string, text: string): string | undefined {
  const [mode, isVersion] = /^pod-security\.kubernetes\.io\/(?:enforce|audit|warn)(-version)?$/.exec(key) ?? [];
  if (!mode) return undefined;
  if (isVersion) return /^(latest|v1\.(0|[1-9]\d*))$/.test(text) ? undefined : '"latest", or a version such as "v1.34"';
  return /^(privileged|baseline|restricted)$/.test(text) ? undefined : '"privileged", "baseline" or "restricted"';
}
