import { describe, expect, test } from "vitest";
import { fixProject } from "../../src/engine/fix/fix-project.js";
import { RULES } from "../../src/rules/index.js";
import { type Files, findingsOf, levelsOf, project } from "../support/lint.js";
import { member, namespaceBlock, REFERENCE, releaseWith } from "../support/ordering.js";
import { service, SPELLINGS } from "../support/spellings.js";
import { namespace, settingsWith, typed } from "../support/typed-blocks.js";

describe.each(SPELLINGS)("a namespace spelt out in %s", (spelling) => {
  const rule = spelling === "typed" ? "namespace-not-ordered" : "manifest-namespace-literal";
  const whenOrdered = spelling === "typed" ? [] : ["note"];
  const inChild = (line: string) => ({
    "child/main.tf": member(spelling),
    "main.tf": `${namespaceBlock()}module "m" {\n source = "./child"\n${line}\n}\n`,
  });

  test("is a warning that gives the reference", async () => {
    expect(await findingsOf(rule, namespaceBlock() + member(spelling))).toMatchObject([
      { level: "warning", help: expect.stringContaining(REFERENCE) },
    ]);
  });

  test("is one whatever the default of a variable that both use", async () => {
    expect(
      await levelsOf(
        rule,
        `variable "n" {\n default = "x"\n}\n${namespaceBlock("", "${var.n}")}${member(spelling, "", "${var.n}")}`,
      ),
    ).toEqual(["warning"]);
  });

  test("is ordered by depends_on, through locals and on its module too", async () => {
    expect(
      await levelsOf(
        rule,
        `locals {\n l = ${REFERENCE}\n}\n${namespaceBlock()}${member(spelling, "depends_on = [local.l]")}`,
      ),
    ).toEqual(whenOrdered);
    expect(await levelsOf(rule, inChild("depends_on = [kubernetes_namespace_v1.n]"))).toEqual(whenOrdered);
    expect(await levelsOf(rule, inChild(""))).toEqual(["warning"]);
  });

  test("is not spelt out when it is computed from the resource", async () => {
    expect(await levelsOf(rule, namespaceBlock() + member(spelling, "", `\${lower(${REFERENCE})}`))).toEqual([]);
    const each =
      namespaceBlock('for_each = toset(["shop"])', "${each.key}") +
      member(spelling, "for_each = kubernetes_namespace_v1.n", "${each.key}");
    expect(await levelsOf(rule, each)).toEqual([]);
  });

  test("gets no reference that would make a cycle, or that may not exist", async () => {
    const address = /"(\w+)"/.exec(member(spelling))?.[1];
    const [cyclic] = await findingsOf(rule, namespaceBlock(`depends_on = [${address}.c]`) + member(spelling));
    const [optional] = await findingsOf(
      rule,
      `variable "c" {}\n${namespaceBlock("count = var.c ? 1 : 0")}${member(spelling)}`,
    );
    expect(cyclic).toMatchObject({ help: expect.stringContaining("would make a cycle"), fix: undefined });
    expect(optional).toMatchObject({ help: "add depends_on = [kubernetes_namespace_v1.n]", fix: undefined });
  });

  test("gets no index into a block that a caller can switch off, or whose order can change", async () => {
    const child = `variable "create" {\n default = true\n}\n${namespaceBlock("count = var.create ? 1 : 0")}`;
    const called = (text: string) => ({ "main.tf": 'module "m" {\n source = "./m"\n}\n', "m/main.tf": child + text });
    const names = 'locals {\n names = ["shop", "other"]\n}\n';
    const listed = names + namespaceBlock("count = 2", "${local.names[count.index]}") + member(spelling);
    for (const files of [called(member(spelling)), listed]) {
      expect(await findingsOf(rule, files)).toMatchObject([
        { help: "add depends_on = [kubernetes_namespace_v1.n]", fix: undefined },
      ]);
    }
    const [alike] = await findingsOf(rule, called(member(spelling, "count = var.create ? 1 : 0")));
    expect(alike?.help).toContain("kubernetes_namespace_v1.n[0]");
  });

  test("is one finding for all calls of the module that holds both", async () => {
    const call = (name: string) => `module "${name}" {\n source = "./m"\n n = "${name}"\n}\n`;
    const child = `variable "n" {}\n${namespaceBlock("", "${var.n}")}${member(spelling, "", "${var.n}")}`;
    expect(await levelsOf(rule, { "main.tf": call("a") + call("b"), "m/main.tf": child })).toEqual(["warning"]);
  });

  test("is not spelt out when a partly known name is read from the resource", async () => {
    const files = {
      "main.tf": `variable "env" {}\n${namespaceBlock("", "${var.env}-apps")}module "m" {\n source = "./m"\n n = ${REFERENCE}\n}\n`,
      "m/main.tf": `variable "n" {}\n${member(spelling, "", "${var.n}")}`,
    };
    expect(await levelsOf(rule, files)).toEqual([]);
    const spelt = { ...files, "main.tf": files["main.tf"].replace(`n = ${REFERENCE}`, 'n = "${var.env}-apps"') };
    expect(await findingsOf(rule, spelt)).toMatchObject([{ level: "warning", location: { file: "m/main.tf" } }]);
  });

  test("may be made by a Helm release, unless that waits for it", async () => {
    const creating = 'namespace = "shop"\ncreate_namespace = true\nchart = "c"';
    const address = /"(\w+)"/.exec(member(spelling))?.[1];
    expect(await levelsOf(rule, releaseWith(creating) + member(spelling))).toEqual(["warning"]);
    expect(await levelsOf(rule, releaseWith(`${creating}\ndepends_on = [${address}.c]`) + member(spelling))).toEqual(
      [],
    );
  });
});

test("a Helm release waits for its namespace too", async () => {
  expect(await levelsOf("namespace-not-ordered", namespaceBlock() + releaseWith('namespace = "shop"'))).toEqual([
    "warning",
  ]);
  expect(
    await levelsOf(
      "namespace-not-ordered",
      namespaceBlock() + releaseWith('namespace = "shop"\ncreate_namespace = true'),
    ),
  ).toEqual([]);
});

// Each row has a piece of every line that is to be reported.
test.each<[what: string, files: string, lines: string[]]>([
  [
    "an imported namespace",
    `${typed({ n: namespace("shop"), s: service() })}import {\n to = kubernetes_namespace_v1.n\n id = "shop"\n}\n`,
    [],
  ],
])("%s", async (_, text, lines) => {
  const found = await findingsOf("namespace-not-ordered", text, { kubernetesVersion: "1.34" });
  expect(found.map(({ location }) => text.split("\n")[location.line - 1])).toEqual(
    lines.map((piece): unknown => expect.stringContaining(piece)),
  );
});

test("a JSON file may import the namespace", async () => {
  const files = {
    "main.tf": typed({ n: namespace("shop"), s: service() }),
    "imports.tf.json": JSON.stringify({ import: [{ to: "kubernetes_namespace_v1.n", id: "shop" }] }),
  };
  expect(await levelsOf("namespace-not-ordered", files)).toEqual([]);
});

test.each<[what: string, files: Files]>([
  [
    "a namespace that differs between the instances of a block",
    typed({ n: namespace("shop"), c: settingsWith({}, "${each.key}") }, { c: 'for_each = toset(["shop", "edge"])' }),
  ],
  [
    "a namespace that another call of the module may set otherwise",
    {
      "main.tf": 'module "app" {\n source = "./app"\n a = "shop"\n}\n',
      "app/main.tf": typed({ n: namespace("shop"), c: settingsWith({}, "${var.a}") }),
    },
  ],
  [
    "two namespaces whose references would make a cycle together",
    typed(
      { m: namespace("shop"), n: namespace("edge"), x: settingsWith({}), y: settingsWith({}, "edge") },
      { m: "depends_on = [kubernetes_config_map_v1.y]", n: "depends_on = [kubernetes_config_map_v1.x]" },
    ),
  ],
])("no fix rewrites %s", async (_, files) => {
  const { changes, result } = await fixProject(project(files), RULES, true);
  expect(changes.files).toEqual([]);
  expect(result.findings.map((finding) => finding.rule)).toContain("namespace-not-ordered");
});
