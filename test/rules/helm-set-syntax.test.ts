import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf, requiring } from "../support/lint.js";
import { release, setting } from "../support/provider-blocks.js";

describe("helm-set-syntax", () => {
  const BLOCK = release('dynamic "set" {\nfor_each = var.values\ncontent {\nname = set.key\nvalue = set.value\n}\n}');

  test.each([
    ["~> 2.17", [], ["error"]],
    [">= 2.9", ["warning"], []],
    ["3.0.2", ["error"], []],
  ])("with %s", async (constraint, ofBlock, ofArgument) => {
    expect(await levelsOf("helm-set-syntax", requiring(constraint, "helm") + BLOCK)).toEqual(ofBlock);
    expect(await levelsOf("helm-set-syntax", requiring(constraint, "helm") + setting("a", "1"))).toEqual(ofArgument);
  });
});

describe("constraints that are not in sight", () => {
  const PROVIDER = 'provider "helm" {\nkubernetes {}\n}\n';
  const REMOTE = 'module "addons" {\nsource = "example/addons/aws"\n}\n';

  test("a module that is not downloaded may rule the release out, but cannot bring one back", async () => {
    expect(await levelsOf("helm-set-syntax", PROVIDER + release(""))).toEqual(["warning"]);
    expect(await findingsOf("helm-set-syntax", PROVIDER + REMOTE)).toMatchObject([
      { level: "note", message: expect.stringContaining('unless module "addons" has a stricter constraint') },
    ]);
    expect(await levelsOf("helm-set-syntax", requiring("~> 3.0", "helm") + PROVIDER + REMOTE)).toEqual(["error"]);
  });

  test("a folder that only calls downloaded modules leaves the provider to its caller", async () => {
    const Modules = [
      { Key: "addons", Source: "example/addons/aws", Version: "1.0.0", Dir: ".terraform/modules/addons" },
    ];
    const levels = (main: string) =>
      levelsOf("helm-set-syntax", {
        "main.tf": main,
        ".terraform/modules/modules.json": JSON.stringify({ Modules }),
        ".terraform/modules/addons/main.tf": release("set {}"),
      });
    expect(await levels(REMOTE)).toEqual(["note"]);
    expect(await levels(`${REMOTE}provider "helm" {}\n`)).toEqual(["warning"]);
    expect(await levels(REMOTE + requiring(">= 2.9", "helm"))).toEqual(["warning"]);
  });

  test("a shared module has one finding, at the gravest level of its roots", async () => {
    const call = 'module "m" {\nsource = "../m"\n}\n';
    const files = { "a/main.tf": call + REMOTE, "b/main.tf": call, "m/main.tf": release("set {}") };
    expect(await levelsOf("helm-set-syntax", files)).toEqual(["warning"]);
  });

  test("a folder that makes nothing gets its constraints where it is copied to", async () => {
    expect(await levelsOf("helm-set-syntax", PROVIDER)).toEqual([]);
  });
});
