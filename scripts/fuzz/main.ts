// npm run fuzz -- [INPUTS] [SEED]
import { Dice } from "./hcl-text.js";
import { fuzz, TARGETS } from "./targets.js";

const [inputs = 1_000_000, seed = 1] = process.argv.slice(2).map(Number);

for (const [name, target] of Object.entries(TARGETS)) {
  const count = Math.ceil((inputs * target.share) / 1_000_000);
  const finds = await fuzz(target, new Dice(seed), count);
  console.log(`${name}: ${count} inputs, ${finds.length} mishandled`);
  for (const find of finds.toSorted((a, b) => a.length - b.length).slice(0, 20)) console.log(`  ${find}`);
  if (finds.length > 0) process.exitCode = 1;
}
