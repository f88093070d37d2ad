import type { Shape } from "../../src/kubernetes/custom/shipped.js";

// What the packages lack. `npm run prove shipped-kinds` finds what belongs here, from the newest definitions.

const SELECTORS: Shape = [{ matchLabels: { "*": "string" }, matchExpressions: ["any"] }];
const POOLS = {
  ipAddressPools: ["string"],
  ipAddressPoolSelectors: SELECTORS,
  nodeSelectors: SELECTORS,
} satisfies Shape;

/** No package describes MetalLB, so its main kinds are written out. */
export const ADDED_KINDS: Readonly<Record<string, Record<string, Record<string, Shape>>>> = {
  "metallb.io": {
    IPAddressPool: {
      v1beta1: {
        spec: { addresses: ["string"], autoAssign: "boolean", avoidBuggyIPs: "boolean", serviceAllocation: "any" },
      },
    },
    L2Advertisement: { v1beta1: { spec: { ...POOLS, interfaces: ["string"] } } },
    BGPAdvertisement: {
      v1beta1: {
        spec: {
          ...POOLS,
          aggregationLength: "number",
          aggregationLengthV6: "number",
          communities: ["string"],
          localPref: "number",
          peers: ["string"],
        },
      },
    },
    BGPPeer: {
      v1beta2: {
        spec: {
          myASN: "number",
          peerASN: "number",
          peerAddress: "string",
          peerPort: "number",
          sourceAddress: "string",
          password: "string",
          passwordSecret: "any",
          holdTime: "string",
          bfdProfile: "string",
          nodeSelectors: SELECTORS,
        },
      },
    },
  },
};

/** By group, as "Kind,Kind path": fields whose type has changed since, or that are newer and a near miss of an older one. */
export const OPEN_FIELDS: Readonly<Record<string, readonly string[]>> = {
  "external-secrets.io": ["SecretStore,ClusterSecretStore spec.refreshInterval"],
};

type Words = readonly [kind: string, path: string, byVersion: Readonly<Record<string, string>>];

/** By group: the words of a field that its package calls a string. */
export const ADDED_WORDS: Readonly<Record<string, readonly Words[]>> = {
  // Karpenter's guide to the migration to v1.
  "karpenter.sh": [
    [
      "NodePool",
      "spec.disruption.consolidationPolicy",
      { v1beta1: "WhenEmpty|WhenUnderutilized", v1: "WhenEmpty|WhenEmptyOrUnderutilized" },
    ],
  ],
};
