// npm runs this to build the package from a checkout or a git URL. It is plain JavaScript, as tsx may not be there yet.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// Standard output is left to `npm pack`, which names its tarball there.
const stdio = ["ignore", 2, 2];

// For `npm install --global` of a git URL, which is what pre-commit runs, npm leaves out the build's own tools.
if (!existsSync("node_modules/tsx")) execSync("npm ci --global=false --include=dev --ignore-scripts", { stdio });
execSync("npm run build", { stdio });
