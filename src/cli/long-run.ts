import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

// These flags apply to the whole process. Once one has changed, V8 refuses all saved code, so they are set late.

const NODE = Number.parseInt(process.versions.node);
/** V8 complains of a flag that it does not know, so a newer Node gets none. */
const NEWEST_TRIED = 24;
/** As on Node 20. From Node 24 on, it grows to four times that in each thread, and the run is no faster. */
const YOUNG_HEAP_BYTES = 32 * 1024 * 1024;

let isYoungHeapHeld = NODE < 22 || NODE > NEWEST_TRIED;

/** The optimising compiler would take the cores from our threads, and a run of seconds gains little from it. */
export function optimiseLater(): void {
  if (NODE === 20) setFlagsFromString("--interrupt-budget=4000000");
  else if (NODE >= 22 && NODE <= NEWEST_TRIED) setFlagsFromString("--invocation-count-for-turbofan=90000");
}

/** Call it now and then. The size of the main thread's young heap cannot be set once it runs, but its growth can be stopped. */
export function holdYoungHeap(): void {
  if (isYoungHeapHeld) return;
  const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === "new_space");
  isYoungHeapHeld = (young?.space_size ?? 0) >= YOUNG_HEAP_BYTES;
  if (isYoungHeapHeld) setFlagsFromString("--semi-space-growth-factor=1");
}
