import type { RuleGroup } from "../api.js";
import annotationReadBack from "./annotation-read-back.js";
import defaultSecretName from "./default-secret-name.js";
import ignoredArgument from "./ignored-argument.js";
import providerArgument from "./provider-argument.js";
import providerCredentials from "./provider-credentials.js";
import providerDrift from "./provider-drift.js";
import providerNotConfigured from "./provider-not-configured.js";
import removedArgument from "./removed-argument.js";
import retiredProvider from "./retired-provider.js";
import secretDoubleEncoded from "./secret-double-encoded.js";
import shortLivedValue from "./short-lived-value.js";
import typedSchema from "./typed-schema.js";
import unversionedResource from "./unversioned-resource.js";

export const PROVIDERS: RuleGroup = {
  name: "providers",
  subject: "The providers: their settings, their arguments and their faults",
  rules: [
    annotationReadBack,
    defaultSecretName,
    ignoredArgument,
    providerArgument,
    providerCredentials,
    providerDrift,
    providerNotConfigured,
    removedArgument,
    retiredProvider,
    secretDoubleEncoded,
    shortLivedValue,
    typedSchema,
    unversionedResource,
  ],
};
