/** Its name is an expression, on line 3. With `BAD` it draws one error, of invalid-name. */
export function configMap(name: string, label = "settings") {
  return `resource "kubernetes_config_map_v1" "${label}" {\n  metadata {\n    name = ${name}\n  }\n}\n`;
}

export const BAD = '"Bad_Name"';
export const GOOD = '"good"';

/** One warning, of manifest-namespace-literal, with a related place and a safe fix. */
export const RACE = `resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
}
resource "kubernetes_manifest" "race" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata = {
      name      = "race"
      namespace = "shop"
    }
  }
}
`;

/** One note, as it rests on a default. */
export const ASSUMED = `variable "name" {\n  default = ${BAD}\n}\n${configMap("var.name", "assumed")}`;

export const BROKEN = 'resource "a" "b" {\n  c = \n}\n';
