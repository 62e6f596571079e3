import { type Browser, chromium } from "playwright-core";
import which from "which";

/** The Chromium that `PLANFUZZ_CHROMIUM` names, or else the one on PATH. It makes no requests of its own. */
export async function launchChromium(): Promise<Browser> {
  const executablePath = await which(process.env.PLANFUZZ_CHROMIUM || "chromium", { nothrow: true });
  if (!executablePath) throw new Error("no browser: install chromium, or give its path in PLANFUZZ_CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args });
}
