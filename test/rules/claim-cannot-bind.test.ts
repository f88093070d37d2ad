import { expect, test } from "vitest";
import { levelsOf } from "../support/lint.js";
import { typedBlock } from "../support/provider-blocks.js";

const volume = (more = "") =>
  typedBlock(
    "persistent_volume_v1",
    `spec {\ncapacity = { storage = "1Gi" }\naccess_modes = ["ReadWriteOnce"]\nstorage_class_name = "local"\n${more}\n}`,
    "disk",
  );
const claim = (size: string, more: string) =>
  typedBlock(
    "persistent_volume_claim_v1",
    `spec {\naccess_modes = ["ReadWriteOnce"]\nresources { requests = { storage = ${size} } }\n${more}\n}`,
  );
const LOCAL = 'storage_class_name = "local"';
const NAMED = `${LOCAL}\nvolume_name = "disk"`;
const storageClass = (provisioner: string) =>
  typedBlock("storage_class_v1", `storage_provisioner = "${provisioner}"`, "local");

test.each([
  ["a size that fits", volume() + claim('"1G"', NAMED), []],
  ["a size that does not", volume() + claim('"1100M"', NAMED), ["error"]],
  ["an unknown size", volume() + claim("var.size", NAMED), []],
  ["a volume reserved for the claim", volume('claim_ref { name = "it" }') + claim('"2Gi"', NAMED), []],
  ["a volume reserved for another", volume('claim_ref { name = "other" }') + claim('"1Gi"', NAMED), ["error"]],
  ["another class", volume() + claim('"1Gi"', 'storage_class_name = "fast"\nvolume_name = "disk"'), ["error"]],
  ["no class", volume() + claim('"1Gi"', 'volume_name = "disk"'), ["note"]],
  [
    "a class without a provisioner",
    storageClass("kubernetes.io/no-provisioner") + volume() + claim('"2Gi"', LOCAL),
    ["warning"],
  ],
  ["a class with one", storageClass("ebs.csi.aws.com") + volume() + claim('"2Gi"', LOCAL), []],
])("%s", async (_, files, levels) => {
  expect(await levelsOf("claim-cannot-bind", files)).toEqual(levels);
});

test.each([
  ['claim_ref { name = "it" }', []],
  ["claim_ref { name = var.claim }", []],
  ['claim_ref { name = "other" }', ["error"]],
  ['claim_ref {\nname = "it"\nnamespace = "other"\n}', ["error"]],
])("a class that waits for a pod, and a volume with %j", async (reservation, levels) => {
  const waiting = typedBlock("storage_class_v1", 'volume_binding_mode = "WaitForFirstConsumer"', "local");
  const user = typedBlock(
    "pod_v1",
    "spec {\nvolume {\npersistent_volume_claim { claim_name = kubernetes_persistent_volume_claim_v1.it.metadata[0].name }\n}\n}",
  );
  const files = waiting + volume(reservation) + claim('"1Gi"', LOCAL) + user;
  expect(await levelsOf("claim-cannot-bind", files)).toEqual(levels);
});
