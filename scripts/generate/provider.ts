import { DEFAULT_KUBERNETES } from "../lab/api-server.js";
import { servedOpenApi } from "./openapi.js";
import { type ProviderSchema, providerSchema, RELEASES } from "./provider-schema.js";
import { removedData } from "./removed-data.js";
import { typedData } from "./typed-data.js";
import { writeData } from "./write-data.js";

/** The last server with the beta kinds that the unversioned types speak. */
const OLD_KUBERNETES = "1.21.2";

const releases = new Map<string, ProviderSchema>();
for (const release of RELEASES) releases.set(release, await providerSchema(release));
const apis = [await servedOpenApi(OLD_KUBERNETES), await servedOpenApi(DEFAULT_KUBERNETES)];

await writeData("provider/types.json", await typedData(releases, apis), 2);
await writeData("provider/removed-arguments.json", removedData(releases), 2);
