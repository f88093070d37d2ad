import type { Configuration } from "../../terraform/instances/configuration.js";
import { type ProviderVersion, providerVersion } from "../../terraform/provider-version.js";
import { NEWEST_KUBERNETES } from "./kinds.js";

export function minorOf(version: string): number {
  return Number(version.split(".")[1]);
}

/** The Kubernetes that a root is judged against. */
export class Versions {
  /** `givenKubernetes` is as `1.34`, or nothing if neither the user nor their code says. The code may still give the `oldest`. */
  constructor(
    readonly givenKubernetes: string | undefined,
    private readonly oldest?: string,
  ) {}

  /** The version by which an API counts as removed. A cluster that may be newer may also still serve it. */
  get ofRemovals(): Versions {
    return this.oldest === undefined ? this : new Versions(this.oldest);
  }

  get kubernetes(): string {
    return this.givenKubernetes ?? NEWEST_KUBERNETES;
  }

  /** The cluster may have kinds, fields and values that we do not know. */
  get mayBeNewerThanData(): boolean {
    return this.givenKubernetes === undefined || this.isNewerThanData;
  }

  get isNewerThanData(): boolean {
    return minorOf(this.kubernetes) > minorOf(NEWEST_KUBERNETES);
  }

  /** Whether the cluster is of this minor release or a later one. */
  kubernetesFrom(version: string): boolean {
    return minorOf(this.kubernetes) >= minorOf(version);
  }
}

/** With the releases of the providers that a root module may run with. */
export class ProviderVersions extends Versions {
  private kubernetesProvider: ProviderVersion | undefined;
  private helmProvider: ProviderVersion | undefined;

  constructor(
    private readonly configuration: Configuration,
    givenKubernetes: string | undefined,
    private readonly providerOption: string | undefined,
    private readonly helmOption?: string,
    oldest?: string,
  ) {
    super(givenKubernetes, oldest);
  }

  get provider(): ProviderVersion {
    return (this.kubernetesProvider ??= providerVersion(
      this.configuration,
      "hashicorp/kubernetes",
      this.providerOption,
    ));
  }

  get helm(): ProviderVersion {
    return (this.helmProvider ??= providerVersion(this.configuration, "hashicorp/helm", this.helmOption));
  }
}
