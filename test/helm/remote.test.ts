import { execFile, execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { lint, type LintResult } from "../../src/index.js";
import { COMMAND, committed, repositoryWith, writeFiles } from "../support/command.js";
import { Editor } from "../support/editor.js";
import { archive, chartYaml, configMap, inFolder, release, withChart } from "./support.js";

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }} }
spec:
  ownMistake: true
  replicas: {{ .Values.replicas | default 1 }}
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: other } }
    spec: { containers: [{ name: web, image: web }] }
{{- if .Values.budget }}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: { name: web }
{{- end }}
`;

function packaged(version: string) {
  return archive({ "web/Chart.yaml": chartYaml().replace("1.0.0", version), "web/templates/a.yaml": DEPLOYMENT });
}

function remote(repository: string, version: string, body = 'values = ["replica: 2"]') {
  return release(body, `chart = "web"\n  repository = "${repository}"\n  version = ${version}`);
}

describe("a chart in the cache", () => {
  async function findingsIn(text: string) {
    const cwd = repositoryWith({ "main.tf": text });
    const folder = path.join(cwd, "cache/charts.test/stable");
    fs.mkdirSync(folder, { recursive: true });
    for (const version of ["1.0.0", "v1.2.0", "2.0.0", "3.0.0-rc.1"])
      fs.writeFileSync(path.join(folder, `web-${version}.tgz`), packaged(version));
    const { findings, skipped } = await lint({ cwd, chartCache: "cache" });
    return [
      ...findings.map(({ level, location, message }) => `${location.line} ${level}: ${message}`),
      ...skipped.map(({ message }) => message),
    ];
  }
  const at = (version: string, body?: string) => remote("https://charts.test/stable/", version, body);

  test.each([
    ['"1.0.0"', "6 warning: chart web 1.0.0 never reads replica, so this setting has no effect"],
    ['"1.2.0"', "6 warning: chart web v1.2.0 never reads replica, so this setting has no effect"],
    [
      '"~1"',
      "6 warning: chart web v1.2.0 never reads replica, so this setting has no effect (no version is pinned, and v1.2.0 was read)",
    ],
    [
      "null",
      "6 warning: chart web 2.0.0 never reads replica, so this setting has no effect (no version is pinned, and 2.0.0 was read)",
    ],
    ['"1.1.0"', expect.stringMatching(/stable\/web 1.1.0 is not in the chart cache.*--fetch/)],
  ])("is chosen by the version %s", async (version, line) => {
    expect(await findingsIn(at(version))).toEqual([line]);
  });

  test("with devel and no version, a pre-release is the newest", async () => {
    expect(await findingsIn(at("null", 'devel = true\n  values = ["replica: 2"]'))).toEqual([
      expect.stringContaining("3.0.0-rc.1 was read"),
    ]);
  });

  test("an archive whose URL has a query is found by its name alone", async () => {
    const text = release('values = ["replica: 2"]', 'chart = "https://charts.test/stable/web-2.0.0.tgz?token=1"');
    expect(await findingsIn(text)).toEqual([expect.stringContaining("chart web 2.0.0 never reads replica")]);
  });

  test("its own style is not reported, and what the user's values cause in it is", async () => {
    expect(await findingsIn(at('"1.0.0"', ""))).toEqual([]);
    expect(await findingsIn(at('"1.0.0"', 'values = ["replicas: many"]'))).toEqual([
      expect.stringMatching(/^6 error: spec.replicas .* must be an integer/),
    ]);
    expect(await findingsIn(at('"1.0.0"', 'values = ["budget: true"]'))).toEqual([
      expect.stringMatching(/^6 error: .*policy\/v1beta1/),
    ]);
  });

  test("without a pinned version an error is a warning", async () => {
    expect(await findingsIn(at("null", 'values = ["budget: true"]'))).toEqual([
      expect.stringMatching(/^6 warning: .*2.0.0 was read/),
    ]);
  });

  test.each([
    ['coalesce(var.x, "1.0.0")', "null"],
    ['lookup(var.x, "version", "1.0.0")', "{}"],
    ['lookup(var.x.web, "version", "1.0.0")', "null"],
    ['merge({ version = "1.0.0" }, var.x).version', "{}"],
  ])("%s rests on the variable's default", async (version, fallback) => {
    const lines = await findingsIn(`${at(version)}variable "x" { default = ${fallback} }\n`);
    expect(lines).toEqual([
      expect.stringMatching(/^6 note: chart web 1.0.0 never reads .* if var.x keeps its default$/),
    ]);
  });

  test.each([
    'var.x == "" ? data.http.latest.body : "1.0.0"',
    'lookup(var.x[data.http.stage.body], "version", "1.0.0")',
  ])("%s rests on more than a default, and stays unknown", async (version) => {
    const lines = await findingsIn(`${at(version)}variable "x" { default = "" }\n`);
    expect(lines.join()).not.toContain("1.0.0");
  });
});

/** Runs the built command while this process goes on serving. */
function fetching(cwd: string, env: Record<string, string> = {}, flags = ["--fetch"]) {
  const own = { PATH: process.env.PATH, HOME: cwd, TFKUBELINT_CHART_CACHE: path.join(cwd, "cache"), ...env };
  return new Promise<{ stdout: string; stderr: string }>((resolve) =>
    execFile(process.execPath, [COMMAND, ...flags], { cwd, env: own }, (_, stdout, stderr) =>
      resolve({ stdout, stderr }),
    ),
  );
}

function cached(cwd: string) {
  const names = fs.readdirSync(path.join(cwd, "cache"), { recursive: true, encoding: "utf8" });
  return names.filter((name) => /\.tgz$|\.download/.test(name)).map((name) => path.basename(name));
}

async function serve(answers: Record<string, string | Buffer>, tls?: https.ServerOptions) {
  const requests: http.IncomingMessage[] = [];
  const answer: http.RequestListener = (request, response) => {
    requests.push(request);
    const body = answers[request.url ?? ""];
    const type = request.url?.includes("/manifests/") ? "application/vnd.oci.image.manifest.v1+json" : "text/plain";
    response
      .writeHead(body === undefined ? 404 : 200, {
        "Content-Type": type,
        "Content-Length": body?.length ?? 0,
        "Docker-Content-Digest": digest(body ?? ""),
      })
      .end(body);
  };
  const server = (tls ? https.createServer(tls, answer) : http.createServer(answer)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

function digest(bytes: string | Buffer) {
  return `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
}

const has = (program: string) => spawnSync(program, ["version"]).status === 0;

describe.skipIf(!has("helm"))("--fetch, with Helm and a server on loopback", { timeout: 30_000 }, () => {
  const entry = (version: string) => ({ name: "web", apiVersion: "v2", version, urls: [`web-${version}.tgz`] });
  const repository = () =>
    serve({
      "/index.yaml": JSON.stringify({ apiVersion: "v1", entries: { web: [entry("2.0.0"), entry("1.0.0")] } }),
      "/web-1.0.0.tgz": packaged("1.0.0"),
      "/web-2.0.0.tgz": "not a chart",
    });

  test("downloads a chart once, passes no password on, and later runs need no network", async () => {
    const { host, requests } = await repository();
    const cwd = repositoryWith({
      "main.tf": remote(
        `http://me:pw@${host}`,
        '"1.0.0"',
        'values = ["replica: 2"]\n  repository_username = "me"\n  repository_password = "pw"',
      ),
    });
    expect((await fetching(cwd, {}, [])).stdout).toContain("1 Helm release without a chart (--fetch downloads charts)");
    expect(requests).toEqual([]);
    expect((await fetching(cwd)).stdout).toContain("chart web 1.0.0 never reads replica");
    expect(requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
      ["/index.yaml", undefined],
      ["/web-1.0.0.tgz", undefined],
    ]);
    expect((await fetching(cwd)).stdout).toContain("never reads replica");
    expect(requests).toHaveLength(2);
  });

  test("a failed download gets one line, leaves the cache whole, and the rest is linted", async () => {
    const { host } = await repository();
    const releases = ["1.0.0", "2.0.0", "9.0.0"].map((version, index) =>
      remote(`http://${host}`, `"${version}"`).replace(
        '"web" {\n  name = "web"',
        `"r${index}" {\n  name = "r${index}"`,
      ),
    );
    const cwd = repositoryWith({ "main.tf": releases.join("") });
    const { stdout, stderr } = await fetching(cwd);
    expect(stderr.trimEnd().split("\n")).toEqual([
      expect.stringMatching(/web 2.0.0 could not be downloaded: it is not a gzipped archive$/),
      expect.stringMatching(/web 9.0.0 could not be downloaded: .*not found/),
    ]);
    expect(stdout).toMatch(/never reads replica[^]*2 Helm releases without a chart \(the download failed/);
    const { skipped } = JSON.parse((await fetching(cwd, {}, ["--fetch", "-f", "json"])).stdout) as LintResult;
    expect(JSON.stringify(skipped)).not.toContain("--fetch");
    expect(cached(cwd)).toEqual(["web-1.0.0.tgz"]);
  });

  test("with --since, downloads the commit's chart too, so a bump is not blamed for an old finding", async () => {
    const { host } = await serve({
      "/index.yaml": JSON.stringify({ apiVersion: "v1", entries: { web: [entry("1.1.0"), entry("1.0.0")] } }),
      "/web-1.0.0.tgz": packaged("1.0.0"),
      "/web-1.1.0.tgz": packaged("1.1.0"),
    });
    const cwd = committed({ "main.tf": remote(`http://${host}`, '"1.0.0"'), ".gitignore": "cache\n" });
    writeFiles(cwd, { "main.tf": remote(`http://${host}`, '"1.1.0"') });
    const { stdout } = await fetching(cwd, {}, ["--fetch", "--since", "HEAD", "-f", "json"]);
    expect(JSON.parse(stdout)).toMatchObject({ findings: [], since: { matched: 1 } });
    expect(cached(cwd).sort()).toEqual(["web-1.0.0.tgz", "web-1.1.0.tgz"]);
  });

  test("downloads an archive by its URL, and the dependency of a local chart", async () => {
    const { host } = await repository();
    const byUrl = repositoryWith({
      "main.tf": release('values = ["replica: 2"]', `chart = "http://${host}/web-1.0.0.tgz"`),
    });
    expect((await fetching(byUrl)).stdout).toContain("never reads replica");
    const parent = chartYaml("shop", `dependencies: [{ name: web, version: 1.0.0, repository: "http://${host}" }]`);
    const local = repositoryWith(
      withChart({ "Chart.yaml": parent }, 'dependency_update = true\n  values = ["web: {replica: 2}"]'),
    );
    expect((await fetching(local)).stdout).toContain("never reads web.replica");
  });

  test("keeps a repository's query, and never shows it", async () => {
    const index = JSON.stringify({ apiVersion: "v1", entries: { web: [entry("1.0.0"), entry("2.0.0-rc.1")] } });
    const { host } = await serve({
      "/stable/index.yaml?sig=hunter2": index,
      "/stable/web-2.0.0-rc.1.tgz?sig=hunter2": packaged("2.0.0-rc.1"),
    });
    const url = `http://${host}/stable?sig=hunter2`;
    const found = await fetching(
      repositoryWith({ "main.tf": remote(url, "null", 'devel = true\n  values = ["replica: 2"]') }),
    );
    expect(found.stdout).toContain("chart web 2.0.0-rc.1 never reads replica");
    const { stderr } = await fetching(repositoryWith({ "main.tf": remote(url, '"1.0.0"') }));
    expect(stderr).toMatch(/stable\/web 1.0.0 could not be downloaded: .*404/);
    expect(stderr).not.toContain("hunter2");
  });

  test("finds a chart again whose own version is not the one in the index", async () => {
    const { host } = await serve({
      "/index.yaml": JSON.stringify({ apiVersion: "v1", entries: { web: [entry("1.0.0")] } }),
      "/web-1.0.0.tgz": packaged("0.1.0"),
    });
    const { stdout } = await fetching(repositoryWith({ "main.tf": remote(`http://${host}`, '"1.0.0"') }));
    expect(stdout).toContain("chart web 0.1.0 never reads replica");
  });

  test("tells archives apart by their whole address", async () => {
    const versions = { "/web.tar.gz": "1.0.0", "/latest": "2.0.0", "/get?v=3": "3.0.0", "/get?v=4": "4.0.0" };
    const addresses = Object.entries(versions);
    const { host } = await serve(Object.fromEntries(addresses.map(([url, version]) => [url, packaged(version)])));
    const releases = addresses.map(([url], index) =>
      release('values = ["replica: 2"]', `chart = "http://${host}${url}"`).replaceAll('"web"', `"r${index}"`),
    );
    const { stdout, stderr } = await fetching(repositoryWith({ "main.tf": releases.join("") }));
    expect(stderr).toBe("");
    expect(stdout.match(/(?<=chart web )\S+(?= never reads)/g)).toEqual(Object.values(versions));
  });

  test.skipIf(!has("openssl")).each([
    ["version", /chart web 1.0.0 never reads replica/],
    ["digest", /chart web 1.0.0 never reads replica/],
    ["tag with a v", /error.* has no version "v1.0.0" of web[^]*the nearest that exists is "1.0.0"/],
    ["later tag", /error.* has no version "1.0.5" of web[^]*the nearest that exists is "1.0.0"/],
    ["doubled name", /error.*Helm adds the chart's name[^]*main.tf:4[^]*take "\/web" off the repository/],
    ["wrong path", /warning.*other has no version "1.0.0" of web/],
  ])("asks an OCI registry for a chart by a %s", async (way, expected) => {
    const cwd = repositoryWith({});
    const [key, cert] = [path.join(cwd, "key.pem"), path.join(cwd, "cert.pem")];
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
    const [config, chart] = [JSON.stringify({ name: "web", version: "1.0.0", apiVersion: "v2" }), packaged("1.0.0")];
    const blob = (type: string, bytes: string | Buffer) => ({
      mediaType: `application/vnd.cncf.helm.${type}`,
      digest: digest(bytes),
      size: bytes.length,
    });
    const manifest = JSON.stringify({
      schemaVersion: 2,
      config: blob("config.v1+json", config),
      layers: [blob("chart.content.v1.tar+gzip", chart)],
    });
    const { host } = await serve(
      inFolder("/v2/team/web", {
        "manifests/1.0.0": manifest,
        "tags/list": JSON.stringify({ name: "team/web", tags: ["1.0.0"] }),
        [`manifests/${digest(manifest)}`]: manifest,
        [`blobs/${digest(config)}`]: config,
        [`blobs/${digest(chart)}`]: chart as unknown as string,
      }),
      { key: fs.readFileSync(key), cert: fs.readFileSync(cert) },
    );
    const byDigest = release('values = ["replica: 2"]', `chart = "oci://${host}/team/web@${digest(manifest)}"`);
    const texts: Record<string, string> = {
      digest: byDigest,
      "tag with a v": remote(`oci://${host}/team`, '"v1.0.0"'),
      "later tag": remote(`oci://${host}/team`, '"1.0.5"'),
      "doubled name": remote(`oci://${host}/team/web`, '"1.0.0"'),
      "wrong path": remote(`oci://${host}/other`, '"1.0.0"'),
    };
    fs.writeFileSync(path.join(cwd, "main.tf"), texts[way] ?? remote(`oci://${host}/team`, '"1.0.0"'));
    const { stdout, stderr } = await fetching(cwd, { SSL_CERT_FILE: cert });
    expect(stderr).toMatch(way === "version" || way === "digest" ? /^$/ : /^[^\n]*not found\n$/);
    expect(stdout).toMatch(expected);
  });
});

describe.skipIf(process.platform === "win32")("--fetch, with a stand-in for Helm", () => {
  test("arguments reach it as data", async () => {
    const text = release("", 'chart = "--untar;$(id)"\n  repository = "http://127.0.0.1:1"\n  version = "1 --debug"');
    const cwd = repositoryWith({
      "main.tf": text,
      "bin/helm": '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/arguments"\nexit 1\n',
    });
    fs.chmodSync(path.join(cwd, "bin/helm"), 0o755);
    await fetching(cwd, { PATH: path.join(cwd, "bin") });
    const given = fs.readFileSync(path.join(cwd, "arguments"), "utf8").trimEnd().split("\n");
    expect(given).toEqual([
      "pull",
      "--repo=http://127.0.0.1:1",
      "--version=1 --debug",
      expect.stringMatching(/^--destination=/),
      "--",
      "--untar;$(id)",
    ]);
  });

  test("without it, one line says so, and no name leads out of the cache", async () => {
    const cwd = repositoryWith({
      "main.tf":
        remote("http://127.0.0.1:1/../../..", '"1.0.0"') +
        remote("http://127.0.0.1:1", '"2.0.0"').replaceAll('"web" {', '"b" {'),
    });
    const { stdout, stderr } = await fetching(cwd, { PATH: cwd });
    expect(stderr).toBe("tfkubelint: --fetch needs helm, which is not on the PATH\n");
    expect(stdout).toContain("2 Helm releases without a chart");
    expect(fs.existsSync(path.join(cwd, "cache/127.0.0.1_1/_./_./_."))).toBe(true);
  });
});

test("in the editor, a finding shows in the values file, and an edit to the chart refreshes it", async () => {
  const template = (name: string) => configMap(`level: {{ .Values.${name} | default "info" }}`);
  const folder = repositoryWith({
    ...withChart({ "templates/a.yaml": template("level") }, 'values = [file("web.yaml")]'),
    "web.yaml": "logLevel: debug\n",
  });
  const editor = await new Editor(folder).start();
  onTestFinished(async () => void (await editor.stop()));
  await editor.open("web.yaml", "logLevel: debug\n");
  expect(editor.rules("web.yaml")).toEqual(["helm-unread-value"]);
  await editor.open("chart/templates/a.yaml", template("logLevel"));
  expect(editor.rules("web.yaml")).toEqual([]);
  await editor.close("chart/templates/a.yaml");
  expect(editor.rules("web.yaml")).toEqual(["helm-unread-value"]);
  fs.writeFileSync(path.join(folder, "chart/templates/NOTES.txt"), "{{ .Values.logLevel }}");
  await editor.changedOnDisk("chart/templates/NOTES.txt", "Created");
  expect(editor.rules("web.yaml")).toEqual([]);
});
