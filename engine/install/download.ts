import { EnvironmentError, messageOf } from "../../support/errors.js";

const TIMEOUT_MINUTES = 15;
const MAX_MEBIBYTES = 512;

/** What a URL serves, through the proxy of `HTTPS_PROXY` or `HTTP_PROXY` unless `NO_PROXY` has its host, or nothing if the server has no such file. */
export async function download(url: string, signal?: AbortSignal): Promise<Buffer | undefined> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MINUTES * 60_000);
  try {
    // This takes a while to load, and most runs download nothing.
    const { EnvHttpProxyAgent } = await import("undici");
    const response = await fetch(url, {
      dispatcher: new EnvHttpProxyAgent(),
      signal: AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]),
    });
    if (response.ok) return await bodyOf(response);
    await response.body?.cancel();
    if (response.status === 404) return undefined;
    throw new Error(`the server answered ${response.status}`);
  } catch (error) {
    // fetch's own message is only "fetch failed" or "terminated".
    const failure = messageOf(error instanceof Error && error.cause ? error.cause : error) || "no connection";
    const cause = signal?.aborted ? "it was interrupted" : timeout.signal.aborted ? "it timed out" : failure;
    throw new EnvironmentError(`can't download ${url}: ${cause}`);
  } finally {
    clearTimeout(timer);
  }
}

async function bodyOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than the limit of ${MAX_MEBIBYTES} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
