import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { request } from "node:https";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import semver from "semver";
import { LAB_HOME, program } from "./packages.js";
import { type Outcome, run } from "./run.js";

export const DEFAULT_KUBERNETES = "1.34.3";
const ETCD = "3.4.16";
const START_ATTEMPTS = 600;

export interface Reply {
  readonly status: number;
  readonly body: string;
  readonly warnings: readonly string[];
}

/** A kube-apiserver with its etcd, on loopback. No controllers run, so there are never any pods. */
export interface ApiServer {
  readonly version: string;
  readonly kubeconfig: string;
  request(method: string, path: string, body?: unknown): Promise<Reply>;
  /** The JSON at a path that has to exist. */
  get<T>(path: string): Promise<T>;
  /** Puts an object straight into etcd, as a newer release would have left it. `key` is RESOURCES/NAME. */
  store(key: string, object: unknown): Promise<void>;
  kubectl(...args: string[]): Promise<Outcome>;
  stop(): Promise<void>;
}

export interface ServerOptions {
  /** Servers that run at the same time need different slots. Each takes three ports from `$LAB_PORT` on. */
  readonly slot?: number;
  /** More flags for kube-apiserver. */
  readonly flags?: readonly string[];
}

/** Fails if something listens there, so that we never talk to a server that we did not start. */
async function checkFree(port: number): Promise<void> {
  const probe = createServer().listen(port, "127.0.0.1");
  await once(probe, "listening").catch((cause: unknown) => {
    throw new Error(`Port ${port} is taken. Set LAB_PORT to another.`, { cause });
  });
  await once(probe.close(), "close");
}

function launch(file: string, args: readonly string[], logFile: string): ChildProcess {
  const log = openSync(logFile, "w");
  const child = spawn(file, args, { stdio: ["ignore", log, log] });
  closeSync(log);
  const kill = (): void => void child.kill("SIGKILL");
  process.once("exit", kill);
  return child.once("exit", () => process.off("exit", kill));
}

function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

function send(port: number, token: string, method: string, path: string, body?: unknown): Promise<Reply> {
  const payload = body === undefined ? "" : JSON.stringify(body);
  const headers = {
    authorization: `Bearer ${token}`,
    accept: "application/json",
    "content-type": "application/json",
    "content-length": Buffer.byteLength(payload),
  };
  return new Promise((resolve, reject) => {
    // The server signs its own certificate when it starts.
    request({ host: "127.0.0.1", port, method, path, headers, rejectUnauthorized: false }, (response) => {
      text(response).then(
        (content) =>
          resolve({
            status: response.statusCode ?? 0,
            body: content,
            warnings: response.headersDistinct["warning"] ?? [],
          }),
        reject,
      );
    })
      .on("error", reject)
      .end(payload);
  });
}

async function writeCredentials(folder: string, port: number, token: string): Promise<void> {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "lab",
    clusters: [{ name: "lab", cluster: { server: `https://127.0.0.1:${port}`, "insecure-skip-tls-verify": true } }],
    users: [{ name: "lab", user: { token } }],
    contexts: [{ name: "lab", context: { cluster: "lab", user: "lab" } }],
  };
  await writeFile(join(folder, "signing.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
  await writeFile(join(folder, "tokens.csv"), `${token},admin,1,system:masters\n`);
  await writeFile(join(folder, "kubeconfig"), JSON.stringify(kubeconfig), { mode: 0o600 });
}

async function startServer(version: string, { slot = 0, flags = [] }: ServerOptions = {}): Promise<ApiServer> {
  const etcd = await program("etcd", "etcd", ETCD);
  const apiServer = await program("kube-apiserver", "kubernetes-server", version);
  const port = Number(process.env["LAB_PORT"] ?? 16443) + 3 * slot;
  await Promise.all([port, port + 1, port + 2].map(checkFree));
  await mkdir(LAB_HOME, { recursive: true });
  const folder = await mkdtemp(join(LAB_HOME, "server-"));
  const token = randomUUID();
  await writeCredentials(folder, port, token);

  const [clients, peers] = [`http://127.0.0.1:${port + 1}`, `http://127.0.0.1:${port + 2}`];
  const etcdFlags = [
    `--data-dir=${join(folder, "etcd")}`,
    `--listen-client-urls=${clients}`,
    `--advertise-client-urls=${clients}`,
    `--listen-peer-urls=${peers}`,
    `--initial-advertise-peer-urls=${peers}`,
    `--initial-cluster=default=${peers}`,
  ];
  const serverFlags = [
    `--etcd-servers=${clients}`,
    `--cert-dir=${join(folder, "certificates")}`,
    `--secure-port=${port}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    `--token-auth-file=${join(folder, "tokens.csv")}`,
    "--authorization-mode=RBAC",
    "--allow-privileged",
    `--service-account-key-file=${join(folder, "signing.key")}`,
    `--service-account-signing-key-file=${join(folder, "signing.key")}`,
    "--service-account-issuer=https://localhost",
    "--service-cluster-ip-range=10.96.0.0/16",
    // These would change what a pod says, wait for a controller or call webhooks that do not exist.
    "--disable-admission-plugins=DefaultTolerationSeconds,ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
    ...(semver.lt(version, "1.20.0") ? ["--insecure-port=0"] : []),
    ...flags,
  ];
  const children = [
    launch(etcd, etcdFlags, join(folder, "etcd.log")),
    launch(apiServer, serverFlags, join(folder, "server.log")),
  ];

  const kubeconfig = join(folder, "kubeconfig");
  const server: ApiServer = {
    version,
    kubeconfig,
    request: (method, path, body) => send(port, token, method, path, body),
    async get<T>(path: string): Promise<T> {
      const { status, body } = await server.request("GET", path);
      if (status !== 200) throw new Error(`GET ${path}: ${status} ${body}`);
      return JSON.parse(body) as T;
    },
    async store(key, object) {
      const entry = { key: btoa(`/registry/${key}`), value: Buffer.from(JSON.stringify(object)).toString("base64") };
      const { ok, status } = await fetch(`${clients}/v3/kv/put`, { method: "POST", body: JSON.stringify(entry) });
      if (!ok) throw new Error(`etcd refuses ${key}: ${status}`);
    },
    async kubectl(...args) {
      const kubectl = await program("kubectl", "kubernetes-client", DEFAULT_KUBERNETES);
      return run(kubectl, [`--kubeconfig=${kubeconfig}`, `--cache-dir=${join(folder, "cache")}`, ...args], process.env);
    },
    async stop() {
      const running = children.filter((child) => !hasEnded(child));
      await Promise.all(running.map((child) => (child.kill("SIGKILL") ? once(child, "exit") : undefined)));
      await rm(folder, { recursive: true, force: true });
    },
  };

  const answers = async (path: string): Promise<boolean> =>
    (await server.request("GET", path).catch(() => undefined))?.status === 200;
  for (let attempt = 0; attempt < START_ATTEMPTS && !children.some(hasEnded); attempt += 1) {
    if ((await answers("/readyz")) && (await answers("/api/v1/namespaces/default"))) return server;
    await sleep(200);
  }
  const log = await readFile(join(folder, "server.log"), "utf8");
  await server.stop();
  throw new Error(`Kubernetes ${version} did not start:\n${log.slice(-2000)}`);
}

/** Gives `use` an empty cluster, and stops it afterwards. */
export async function withServer<T>(
  version: string,
  use: (server: ApiServer) => Promise<T>,
  options?: ServerOptions,
): Promise<T> {
  const server = await startServer(version, options);
  try {
    return await use(server);
  } finally {
    await server.stop();
  }
}
