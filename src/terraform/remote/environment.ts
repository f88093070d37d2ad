import path from "node:path";

/** The user's logins and proxies stay. What would move the download, add arguments or log a token does not. */
export function environmentIn(folder: string): NodeJS.ProcessEnv {
  const isDropped = /^(TF_(CLI_ARGS|LOG|WORKSPACE|VAR_)|GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$)/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isDropped.test(name))),
    TF_DATA_DIR: path.join(folder, ".terraform"),
    CHECKPOINT_DISABLE: "1",
    GIT_TERMINAL_PROMPT: "0",
    // Terraform unpacks archives from there, and they count towards the size.
    TMPDIR: folder,
  };
}
