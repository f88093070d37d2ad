import { ConfigError, findConfigFile, readConfigFile } from "../config/config-file.js";
import { Settings } from "../config/settings.js";
import type { LintOptions } from "../options.js";
import type { Remark } from "../result.js";
import type { Project } from "../run/project.js";

/** Gives each root of a project the config nearest to it, as a run in that root's folder would have. */
export class NearestConfigs {
  /** Of the config files that cannot be used. Their roots are not linted. */
  readonly mistakes: Remark[] = [];
  private readonly byFile = new Map<string | undefined, Settings | undefined>();
  private readonly byFolder = new Map<string, Settings | undefined>();

  constructor(
    private readonly project: Project,
    private readonly options: LintOptions,
  ) {
    this.byFile.set(project.settings.file.source?.path, project.settings);
  }

  /** Nothing if the folder's config has a mistake, or excludes the folder. */
  settingsFor(folder: string): Settings | undefined {
    if (!this.byFolder.has(folder)) {
      const file = findConfigFile(this.project.loader.files, folder, this.project.repository);
      if (!this.byFile.has(file)) this.byFile.set(file, this.read(file));
      const settings = this.byFile.get(file);
      this.byFolder.set(folder, settings?.isExcluded(folder) ? undefined : settings);
    }
    return this.byFolder.get(folder);
  }

  private read(file: string | undefined): Settings | undefined {
    const {
      loader,
      cwd,
      settings: { rules },
    } = this.project;
    try {
      const configFile = file ? readConfigFile(loader.files, file, cwd, rules) : { directory: cwd, config: {} };
      return new Settings(configFile, rules, this.options, loader.files, cwd);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      this.mistakes.push(...error.stops);
      return undefined;
    }
  }
}
