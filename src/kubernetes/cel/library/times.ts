import { fail, unavailable } from "../evaluation.js";
import { type CelTypes, int } from "../values.js";
import { type Overload, overload } from "./overload.js";

const MILLISECOND = 1_000_000n;
const SECOND = 1000n * MILLISECOND;
const DAY_IN_MILLISECONDS = 86_400_000;
const NANOSECONDS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1000n,
  "\u00b5s": 1000n,
  "\u03bcs": 1000n,
  ms: MILLISECOND,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
};
/** The years 1 to 9999. */
const [EARLIEST, LATEST] = [-62_135_596_800n * SECOND, 253_402_300_800n * SECOND - 1n];

function duration(value: bigint): CelTypes["duration"] {
  return { type: "duration", value: int(value) };
}

function timestamp(value: bigint): CelTypes["timestamp"] {
  return value < EARLIEST || value > LATEST ? fail("a timestamp overflows") : { type: "timestamp", value };
}

function floorDivided(amount: bigint, unit: bigint): bigint {
  return (amount - (((amount % unit) + unit) % unit)) / unit;
}

function parseDuration(text: string): CelTypes["duration"] {
  if (!/^[+-]?(0|((\d+(\.\d*)?|\.\d+)(ns|[u\u00b5\u03bcm]?s|m|h))+)$/.test(text)) fail("a text is no duration");
  let total = 0n;
  for (const [, whole = "", fraction = "", unit = ""] of text.matchAll(/(?=[\d.])(\d*)\.?(\d*)([^\d.]+)/g))
    total += (BigInt(whole + fraction) * (NANOSECONDS[unit] ?? 0n)) / 10n ** BigInt(fraction.length);
  return duration(text.startsWith("-") ? -total : total);
}

/** Whether a text is a day of the calendar, such as 2030-01-31. */
export function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

function parseTimestamp(text: string): CelTypes["timestamp"] {
  const [, day = "", clock, fraction = "", zone] =
    /^(.{10})T((?:[01]\d|2[0-3]):\d\d:\d\d)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)$/.exec(text) ?? [];
  const milliseconds = Date.parse(`${day}T${clock}${zone}`);
  if (!isDate(day) || Number.isNaN(milliseconds)) fail("a text is no timestamp");
  return timestamp(BigInt(milliseconds) * MILLISECOND + BigInt(fraction.padEnd(9, "0").slice(0, 9)));
}

function fractionText(nanoseconds: bigint): string {
  return `.${String(nanoseconds).padStart(9, "0")}`.replace(/\.?0*$/, "");
}

export function durationText(value: bigint): string {
  return value < 0 ? `-${durationText(-value)}` : `${value / SECOND}${fractionText(value % SECOND)}s`;
}

export function timestampText(value: bigint): string {
  const seconds = floorDivided(value, SECOND);
  return `${new Date(Number(seconds) * 1000).toISOString().slice(0, 19)}${fractionText(value - seconds * SECOND)}Z`;
}

function offsetIn(zone: string, instant: Date): string {
  try {
    const parts = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" }).formatToParts(
      instant,
    );
    return parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
  } catch {
    return unavailable("it names a time zone that tfkubelint does not know", 'write an offset, such as "+01:00"');
  }
}

/** Its UTC fields are the time on the clocks of the zone. */
function clockIn(value: bigint, zone = "+00:00"): Date {
  const instant = new Date(Number(floorDivided(value, MILLISECOND)));
  const offset = zone.includes(":") ? zone : offsetIn(zone, instant);
  const [, sign, hours = 0, minutes = 0] = /([+-]?)(\d+):(\d+)/.exec(offset) ?? [];
  return new Date(instant.getTime() + (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000);
}

const CLOCK_FIELDS: Readonly<Record<string, (clock: Date) => number>> = {
  ".getFullYear": (clock) => clock.getUTCFullYear(),
  ".getMonth": (clock) => clock.getUTCMonth(),
  ".getDate": (clock) => clock.getUTCDate(),
  ".getDayOfMonth": (clock) => clock.getUTCDate() - 1,
  ".getDayOfWeek": (clock) => clock.getUTCDay(),
  ".getDayOfYear": (clock) => (clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / DAY_IN_MILLISECONDS,
  ".getHours": (clock) => clock.getUTCHours(),
  ".getMinutes": (clock) => clock.getUTCMinutes(),
  ".getSeconds": (clock) => clock.getUTCSeconds(),
  ".getMilliseconds": (clock) => clock.getUTCMilliseconds(),
};

export const TIMES: readonly Overload[] = [
  overload("duration", ["string"], parseDuration),
  overload("timestamp", ["string"], parseTimestamp),
  overload("timestamp", ["int"], (seconds) => timestamp(seconds * SECOND)),
  overload("int", ["timestamp"], ({ value }) => floorDivided(value, SECOND)),
  overload("int", ["duration"], ({ value }) => value),
  overload("string", ["duration"], ({ value }) => durationText(value)),
  overload("string", ["timestamp"], ({ value }) => timestampText(value)),
  overload("+", ["duration", "duration"], (a, b) => duration(a.value + b.value)),
  overload("+", ["timestamp", "duration"], (a, b) => timestamp(a.value + b.value)),
  overload("+", ["duration", "timestamp"], (a, b) => timestamp(a.value + b.value)),
  overload("-", ["duration", "duration"], (a, b) => duration(a.value - b.value)),
  overload("-", ["timestamp", "duration"], (a, b) => timestamp(a.value - b.value)),
  overload("-", ["timestamp", "timestamp"], (a, b) => duration(a.value - b.value)),
  overload(".getHours", ["duration"], ({ value }) => value / (3600n * SECOND)),
  overload(".getMinutes", ["duration"], ({ value }) => value / (60n * SECOND)),
  overload(".getSeconds", ["duration"], ({ value }) => value / SECOND),
  overload(".getMilliseconds", ["duration"], ({ value }) => value / MILLISECOND),
  ...Object.entries(CLOCK_FIELDS).flatMap(([name, read]) => [
    overload(name, ["timestamp"], ({ value }) => BigInt(read(clockIn(value)))),
    overload(name, ["timestamp", "string"], ({ value }, zone) => BigInt(read(clockIn(value, zone)))),
  ]),
];
