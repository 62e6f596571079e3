import { createHash } from "node:crypto";
import { basename } from "node:path";
import { EnvironmentError, messageOf } from "../../support/errors.js";
import { lookup } from "../../support/records.js";
import { download } from "./download.js";
import { type EngineVendor, mirrorOf, type Vendor } from "./vendors.js";

/** This machine as the archives name it, which is as Go does. */
export const PLATFORM: string = `${process.platform}_${lookup({ x64: "amd64", ia32: "386" }, process.arch) ?? process.arch}`;

/** The binary in a release's archive, which is opened only if it has the checksum that is published beside it. */
export async function fetchBinary(vendor: Vendor, version: string, signal?: AbortSignal): Promise<Uint8Array> {
  const stem = `${vendor.program}_${version}`;
  const archiveName = `${stem}_${PLATFORM}.${vendor.extension}`;
  const urlOf = (name: string): string => `${mirrorOf(vendor) ?? vendor.base}/${vendor.folderOf(version)}/${name}`;
  const fail = (cause: string): never => {
    throw new EnvironmentError(cause);
  };
  const get = async (name: string): Promise<Buffer> =>
    (await download(urlOf(name), signal)) ?? fail(`there is no ${urlOf(name)}`);

  const sumsName = `${stem}_SHA256SUMS`;
  const published =
    checksumOf(archiveName, new TextDecoder().decode(await get(sumsName))) ??
    fail(`${urlOf(sumsName)} does not list ${archiveName}`);
  const archive = await get(archiveName);
  const actual = createHash("sha256").update(archive).digest("hex");
  if (actual !== published) fail(`${urlOf(archiveName)} has the checksum ${actual}, but ${published} is published`);
  return vendor.unpack(archive).catch((error) => fail(`can't unpack ${archiveName}: ${messageOf(error)}`));
}

/** The versions that a vendor's index lists. */
export async function fetchVersions(vendor: EngineVendor, signal?: AbortSignal): Promise<string[]> {
  const mirror = mirrorOf(vendor);
  const index = mirror ? `${mirror}/${basename(vendor.index)}` : vendor.index;
  const bytes = await download(index, signal);
  if (!bytes) throw new EnvironmentError(`there is no ${index}`);
  try {
    return vendor.versions.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw new EnvironmentError(`${index} is not an index of releases`);
  }
}

function checksumOf(name: string, sums: string): string | undefined {
  const entries = sums.split("\n").map((line) => line.trim().split(/\s+\*?/));
  return entries.find(([, file]) => file === name)?.[0]?.toLowerCase();
}
