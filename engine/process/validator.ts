import { createHash } from "node:crypto";
import { Client, credentials } from "@grpc/grpc-js";
import { nullOf } from "../../model/values/value.js";
import { encodeValue } from "../../provider/msgpack.js";
import type { Diagnostic, MethodName, Protocol, Wrapped } from "../../provider/protocol.js";
import { methodCodec, SEVERITY } from "../../provider/protocol.js";
import { EnvironmentError } from "../../support/errors.js";
import type { Provider } from "../install/providers.js";
import { isOffline } from "../install/providers.js";
import { LEAN_PROVIDERS, QUIET } from "./environment.js";
import { runProcess } from "./process.js";
import { Scratch } from "./scratch.js";

/** What a provider must find in its environment to start, by the plugin protocol. */
const HANDSHAKE = {
  TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
  PLUGIN_PROTOCOL_VERSIONS: "5,6",
};
const LONGEST_LIFE_MS = 2 ** 31 - 1;
const MOST_REMEMBERED = 20_000;
const NO_ANSWER: Diagnostic = {
  severity: SEVERITY.warning,
  summary: "It crashed or timed out when it was asked, so this was not validated",
  detail: "",
};
const NOTHING: Wrapped = { msgpack: encodeValue("string", nullOf("string")) };

interface Connection {
  readonly client: Client;
  readonly version: Protocol;
}

/** A real provider that is asked only what is wrong with a configuration. It is never configured, so it has no credentials and calls no API. */
export class Validator {
  private readonly scratch: Scratch = new Scratch();
  private readonly ending: AbortController = new AbortController();
  private readonly answers: Map<string, Promise<readonly Diagnostic[]>> = new Map();
  private connection: Promise<Connection> | undefined;
  private running: Promise<unknown> | undefined;

  constructor(
    private readonly provider: Provider,
    private readonly timeoutMs: number,
  ) {}

  /** `type` is as `Instance.type`. A provider that is known to be offline `mayPlan` too, since some refuse only then. */
  async validate(type: string, config: Wrapped, mayPlan: boolean): Promise<readonly Diagnostic[]> {
    const typeName = type.replace(/^data\./, "");
    const said = await this.remembered(
      typeName === type ? "ValidateResourceConfig" : "ValidateDataResourceConfig",
      typeName,
      config,
    );
    const goesOn =
      mayPlan &&
      typeName === type &&
      isOffline(this.provider.product) &&
      said.every(({ severity }) => severity !== SEVERITY.error);
    return goesOn ? [...said, ...(await this.remembered("PlanResourceChange", typeName, config))] : said;
  }

  async close(): Promise<void> {
    this.ending.abort();
    await this.running;
    await this.connection?.then(
      ({ client }) => client.close(),
      () => {},
    );
    this.scratch.remove();
  }

  /** Many instances have one configuration. */
  private remembered(method: MethodName, typeName: string, config: Wrapped): Promise<readonly Diagnostic[]> {
    const key = createHash("sha256")
      .update(method + typeName)
      .update(config.msgpack)
      .digest("base64");
    if (this.answers.size > MOST_REMEMBERED) this.answers.clear();
    const answer =
      this.answers.get(key) ??
      this.ask(method, { typeName, config, proposed: config, prior: NOTHING, capabilities: { writeOnly: true } });
    this.answers.set(key, answer);
    return answer;
  }

  private async ask(method: MethodName, request: object, isRetry: boolean = false): Promise<readonly Diagnostic[]> {
    this.connection ??= this.start();
    const { connection } = this;
    const { client, version } = await connection;
    const { path, encodeRequest, decodeResponse } = methodCodec(version, method);
    const answer = await new Promise<readonly Diagnostic[] | undefined>((resolve) => {
      const options = { deadline: Date.now() + this.timeoutMs };
      client.makeUnaryRequest(path, encodeRequest, decodeResponse, request, options, (_, response) =>
        resolve(response?.diagnostics),
      );
    });
    if (answer || this.ending.signal.aborted) return answer ?? [];
    // A validator has panicked. That fails the other calls that were on their way too, and is no fault of the module.
    if (this.connection === connection) this.connection = undefined;
    client.close();
    return isRetry ? [NO_ANSWER] : this.ask(method, request, true);
  }

  private start(): Promise<Connection> {
    const { provider, scratch } = this;
    return new Promise((resolve, reject) => {
      const running = runProcess(provider.path, [], {
        cwd: scratch.path,
        env: { HOME: scratch.path, TMPDIR: scratch.path, ...QUIET, ...LEAN_PROVIDERS, ...HANDSHAKE },
        timeoutMs: LONGEST_LIFE_MS,
        signal: this.ending.signal,
        watch: (group) => scratch.watch(group),
        onOutput(text) {
          const [, version, socket] = /^1\|([56])\|unix\|([^|]+)\|grpc/m.exec(text) ?? [];
          if (socket)
            resolve({
              client: new Client(`unix:${socket}`, credentials.createInsecure()),
              version: Number(version) as Protocol,
            });
        },
      }).then(({ stderr, cause }) =>
        reject(new EnvironmentError(`can't start ${provider.spec} to validate: ${cause ?? stderr.slice(0, 300)}`)),
      );
      this.running = Promise.all([this.running, running]);
    });
  }
}
