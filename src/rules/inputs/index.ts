import type { RuleGroup } from "../api.js";
import invalidExpression from "./invalid-expression.js";
import invalidTemplate from "./invalid-template.js";
import invalidYaml from "./invalid-yaml.js";
import moduleUnreadKey from "./module-unread-key.js";
import quotedReference from "./quoted-reference.js";
import remoteNotFound from "./remote-not-found.js";
import terragruntMissingSource from "./terragrunt-missing-source.js";
import terragruntUnknownInput from "./terragrunt-unknown-input.js";
import unreadableFile from "./unreadable-file.js";

export const INPUTS: RuleGroup = {
  name: "inputs",
  subject: "Files, templates, modules and inputs that the code reads",
  rules: [
    invalidExpression,
    invalidTemplate,
    invalidYaml,
    moduleUnreadKey,
    quotedReference,
    remoteNotFound,
    terragruntMissingSource,
    terragruntUnknownInput,
    unreadableFile,
  ],
};
