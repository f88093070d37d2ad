export const EXECUTABLE_NAME: string = `release/tfkubelint-${process.platform}-${process.arch}`;
export const EXECUTABLE: string = process.platform === "win32" ? `${EXECUTABLE_NAME}.exe` : EXECUTABLE_NAME;
