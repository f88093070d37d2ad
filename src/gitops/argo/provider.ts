import { KubeObject } from "../../kubernetes/model/object.js";
import { plainOrigin } from "../../kubernetes/origins/origin.js";
import { type BlockLayout, fromBlocks } from "../../kubernetes/sources/kustomize/blocks.js";
import { ownerOf } from "../../kubernetes/sources/resource-owner.js";
import { withChild } from "../../kustomize/nodes.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { string } from "../../values/value.js";

const LAYOUT: BlockLayout = {
  single:
    "metadata spec helm kustomize source.directory plugin destination sync_policy automated template list git matrix clusters merge selector target".split(
      " ",
    ),
  names: {
    repo_url: "repoURL",
    source: "sources",
    parameter: "parameters",
    file_parameter: "fileParameters",
    generator: "generators",
    "git.directory": "directories",
    "git.file": "files",
    ignore_difference: "ignoreDifferences",
  },
  free: "labels annotations common_labels common_annotations elements values match_labels options".split(" "),
};

/** The object that an `argocd_application` or `argocd_application_set` has Argo CD make. */
export function objectOfResource(instance: ResourceInstance): KubeObject {
  const kind = instance.resource.type.endsWith("_set") ? "ApplicationSet" : "Application";
  const value = withChild(
    withChild(fromBlocks(instance.config, LAYOUT), ["kind"], string(kind)),
    ["apiVersion"],
    string("argoproj.io/v1alpha1"),
  );
  return new KubeObject(plainOrigin(ownerOf(instance), {}), value);
}
