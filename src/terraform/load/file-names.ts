const CONFIGURATION = /^[^.#].*\.(tf|tofu)(\.json)?$/s;
const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;
const VARIABLES = /\.tfvars(\.json)?$/;

export const LOCK_FILE = ".terraform.lock.hcl";
export const CONFIG_NAMES = [".tfkubelint.yaml", ".tfkubelint.yml", ".tfkubelint.json"];
export const UNIT_FILE = "terragrunt.hcl";
export const STACK_FILE = "terragrunt.stack.hcl";

export function isConfigurationFile(name: string): boolean {
  return CONFIGURATION.test(name);
}

/** Terraform does not read such a file. */
export function isOpenTofuFile(name: string): boolean {
  return /\.tofu(\.json)?$/.test(name);
}

export function isVariableFile(name: string): boolean {
  return VARIABLES.test(name);
}

/** `prod` for `prod.tfvars` and `prod.tfvars.json`. */
export function withoutVariablesEnding(name: string): string {
  return name.replace(VARIABLES, "");
}

/** A module's file, a variable file or a Terragrunt file, in either syntax. */
export function isHclFile(name: string): boolean {
  return /\.(tf|tofu|tfvars|hcl)(\.json)?$/.test(name);
}

/** Terragrunt runs Terraform in a folder that has such a file. */
export function isUnitFile(name: string): boolean {
  return name === UNIT_FILE || name === `${UNIT_FILE}.json`;
}

/** A file that makes its folder something to lint. */
export function marksRoot(name: string): boolean {
  return isConfigurationFile(name) || isUnitFile(name) || name === STACK_FILE;
}

export function isOverrideFile(name: string): boolean {
  return OVERRIDE.test(name);
}

/** The files that make up a module, in the order that they are read. `x.tofu` takes the place of `x.tf`. */
export function configurationFiles(names: readonly string[]): string[] {
  const all = new Set(names.filter(isConfigurationFile));
  return [...all]
    .filter((name) => !/\.tf(\.json)?$/.test(name) || !all.has(name.replace(/\.tf(?=(\.json)?$)/, ".tofu")))
    .sort();
}

/** The variable files that Terraform reads by itself; a later one wins. */
export function automaticVariableFiles(names: readonly string[]): string[] {
  return [/^terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/].flatMap((pattern) =>
    names.filter((name) => pattern.test(name)).sort(),
  );
}
