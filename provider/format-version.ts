/** Within a major `format_version` of their JSON output the engines only add. 0 came before that promise, and reads as 1 does. */
export function isKnownFormat(version: unknown): boolean {
  return typeof version === "string" && /^[01]\.\d+$/.test(version);
}

export function unknownFormat(version: unknown): string {
  return `its format_version is ${JSON.stringify(version)}, and planfuzz reads only 0.x and 1.x`;
}
