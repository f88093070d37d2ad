/** The size for prod is no quantity. */
export const SIZES = 'locals {\n  sizes = {\n    dev  = "2Gi"\n    prod = "16GB"\n  }\n}\n';

export function quota(memory: string, name = "team") {
  return `resource "kubernetes_resource_quota_v1" "${name}" {
  metadata { name = "${name}" }
  spec {
    hard = { "limits.memory" = ${memory} }
  }
}
`;
}

export function backend(type: string, settings: string) {
  return `terraform {\n  ${type === "cloud" ? type : `backend "${type}"`} {\n${settings}\n  }\n}\n`;
}

export function output(value: string, more = "") {
  return `output "memory" {\n  value = ${value}\n  ${more}\n}\n`;
}

export function remoteState(type: string, config: string, more = "") {
  return `data "terraform_remote_state" "other" {\n  backend = "${type}"\n  config = { ${config} }\n  ${more}\n}\n`;
}

export const S3 = backend("s3", 'bucket = "b"\nkey = "platform"');
export const FROM_STATE = quota("data.terraform_remote_state.other.outputs.memory");
export const READS_S3 = remoteState("s3", 'bucket = "b", key = "platform"') + FROM_STATE;
