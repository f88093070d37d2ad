import { cachedDataVersionTag, getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

// These flags apply to the whole process. While one is changed, V8 refuses all saved code, Node's own too.

const NODE = Number.parseInt(process.versions.node);
/** As on Node 20. On Node 24 it grows to four times that in each thread, and the run is no faster. */
const YOUNG_HEAP_BYTES = 32 * 1024 * 1024;

let isYoungHeapHeld = NODE !== 24;

/**
 * How much a function must run before the optimising compiler takes it on. V8 complains of a flag that it does not know,
 * so another release of Node gets none.
 */
const THRESHOLD = new Map([
  [20, { flag: "--interrupt-budget", usual: 67_584, later: 2_000_000 }],
  [22, { flag: "--invocation-count-for-turbofan", usual: 3000, later: 90_000 }],
  [24, { flag: "--invocation-count-for-turbofan", usual: 10_000, later: 90_000 }],
]).get(NODE);

/** By default that compiler takes as much time as all the rest, and its code comes too late for a run of seconds. */
export function optimise(when: "usual" | "later"): void {
  if (THRESHOLD) setFlagsFromString(`${THRESHOLD.flag}=${THRESHOLD[when]}`);
}

/** Gives a function that loads code under the flags that V8 has now, whatever `optimise` has done since. */
export function underPresentFlags(): <T>(load: () => T) => T {
  const tag = cachedDataVersionTag();
  return (load) => {
    if (cachedDataVersionTag() === tag) return load();
    optimise("usual");
    try {
      return load();
    } finally {
      optimise("later");
    }
  };
}

/** Call it now and then. The size of the main thread's young heap cannot be set once it runs, but its growth can be stopped. */
export function holdYoungHeap(): void {
  if (isYoungHeapHeld) return;
  const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === "new_space");
  isYoungHeapHeld = (young?.space_size ?? 0) >= YOUNG_HEAP_BYTES;
  if (isYoungHeapHeld) setFlagsFromString("--semi-space-growth-factor=1");
}
