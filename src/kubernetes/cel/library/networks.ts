import { isIP } from "node:net";
import ipaddr, { type IPv4, type IPv6 } from "ipaddr.js";
import { fail } from "../evaluation.js";
import type { CelTypes } from "../values.js";
import { type Overload, overload } from "./overload.js";

type Address = IPv4 | IPv6;
type Cidr = CelTypes["cidr"];

/** Kubernetes takes no zone, and no IPv4 address in the form of IPv6. */
function parseAddress(text: string): Address | undefined {
  if (isIP(text) === 0 || text.includes("%")) return undefined;
  // The library would take `::1.2.3.4` for `::ffff:1.2.3.4`.
  const address = ipaddr.parse(text.replace(/^::(?=\d+\.)/, "0::"));
  return address.range() === "ipv4Mapped" ? undefined : address;
}

function parseCidr(text: string): Cidr | undefined {
  const [, written = "", length] = /^(.*)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const [value, prefix] = [parseAddress(written), Number(length)];
  return value && prefix <= 8 * value.toByteArray().length ? { type: "cidr", value, prefix } : undefined;
}

function addressFrom(text: string): Address {
  return parseAddress(text) ?? fail("a text is no IP address");
}

function cidrFrom(text: string): Cidr {
  return parseCidr(text) ?? fail("a text is no range of addresses in CIDR notation");
}

function addressText(address: Address): string {
  return "toRFC5952String" in address ? address.toRFC5952String() : address.toString();
}

function holds({ value, prefix }: Cidr, address: Address): boolean {
  return value.kind() === address.kind() && address.match(value, prefix);
}

function holdsRange(outer: Cidr, inner: Cidr): boolean {
  return outer.prefix <= inner.prefix && holds(outer, inner.value);
}

function masked({ value, prefix }: Cidr): Cidr {
  const family = value.kind() === "ipv4" ? ipaddr.IPv4 : ipaddr.IPv6;
  return { type: "cidr", value: family.networkAddressFromCIDR(`${value.toString()}/${prefix}`), prefix };
}

function isIn(address: Address, ...ranges: readonly string[]): boolean {
  return ranges.some((range) => holds(cidrFrom(range), address));
}

const UNSPECIFIED = ["0.0.0.0/32", "::/128"];
const LOOPBACK = ["127.0.0.0/8", "::1/128"];
const LINK_LOCAL = ["169.254.0.0/16", "fe80::/10"];
const NOT_GLOBAL = [...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, "224.0.0.0/4", "ff00::/8", "255.255.255.255/32"];

function isLinkLocalMulticast(address: Address): boolean {
  const [, scope = 0] = address.toByteArray();
  return isIn(address, "224.0.0.0/24") || (isIn(address, "ff00::/8") && scope % 16 === 2);
}

export const NETWORKS: readonly Overload[] = [
  overload("ip", ["string"], (text) => ({ type: "ip", value: addressFrom(text) })),
  overload("isIP", ["string"], (text) => parseAddress(text) !== undefined),
  overload("ip.isCanonical", ["string"], (text) => addressText(addressFrom(text)) === text),
  overload("string", ["ip"], ({ value }) => addressText(value)),
  overload(".family", ["ip"], ({ value }) => (value.kind() === "ipv4" ? 4n : 6n)),
  overload(".isUnspecified", ["ip"], ({ value }) => isIn(value, ...UNSPECIFIED)),
  overload(".isLoopback", ["ip"], ({ value }) => isIn(value, ...LOOPBACK)),
  overload(".isLinkLocalUnicast", ["ip"], ({ value }) => isIn(value, ...LINK_LOCAL)),
  overload(".isLinkLocalMulticast", ["ip"], ({ value }) => isLinkLocalMulticast(value)),
  overload(".isGlobalUnicast", ["ip"], ({ value }) => !isIn(value, ...NOT_GLOBAL)),
  overload("cidr", ["string"], cidrFrom),
  overload("isCIDR", ["string"], (text) => parseCidr(text) !== undefined),
  overload("string", ["cidr"], ({ value, prefix }) => `${addressText(value)}/${prefix}`),
  overload(".containsIP", ["cidr", "ip"], (range, { value }) => holds(range, value)),
  overload(".containsIP", ["cidr", "string"], (range, text) => holds(range, addressFrom(text))),
  overload(".containsCIDR", ["cidr", "cidr"], holdsRange),
  overload(".containsCIDR", ["cidr", "string"], (range, text) => holdsRange(range, cidrFrom(text))),
  overload(".ip", ["cidr"], ({ value }) => ({ type: "ip", value })),
  overload(".prefixLength", ["cidr"], ({ prefix }) => BigInt(prefix)),
  overload(".masked", ["cidr"], masked),
];
