import { promisify } from "node:util";
import { crc32 } from "node:zlib";
import { type handleUnaryCall, Server, ServerCredentials, status } from "@grpc/grpc-js";
import { SHARED, UPSTREAM_SCHEMA, UPSTREAM_TYPE } from "../model/scenario/schemas.js";
import { schemaKey } from "../model/values/schema.js";
import { fieldsIn, objectOf } from "../model/values/type.js";
import { messageOf } from "../support/errors.js";
import { RESOURCE_HANDLERS, type Served } from "./handlers.js";
import { IDENTITY_SCHEMA } from "./identity.js";
import { METHODS, type MethodName, methodCodec, type Protocol, type Request } from "./protocol.js";
import { schemaMessage } from "./schema-message.js";
import type { SimulatedProviders } from "./simulated/providers.js";
import { Simulator } from "./simulator.js";
import { STATELESS_HANDLERS, STATELESS_SCHEMAS } from "./stateless.js";

/** A case's simulator, and the prefix that its type names carry in the engine. */
export interface ServedCase {
  readonly simulator: Simulator;
  readonly prefix: string;
  readonly sharesUpstream?: boolean;
  /** Whether its changes are to take a while, so that one which should wait for another can be seen not to. */
  readonly isPaced?: boolean;
  /** Whether both providers offer its types, so that a resource can change its provider. */
  readonly isHandWritten?: boolean;
  /** The stand-ins for real providers, which are the same for all the cases of a batch. */
  readonly simulated?: SimulatedProviders;
}

/** Each type's changes take a time of their own within these bounds. In a larger batch, they wait for each other anyway. */
const PACE = { leastMs: 10, mostMs: 50, mostCases: 30 };

/** The synthetic provider on a Unix socket, speaking plugin protocols 5 and 6 for the cases of one batch. */
export class ProviderServer {
  simulated: SimulatedProviders | undefined;
  private grpc: Server | undefined;
  private served: Map<string, Served> = new Map();
  private callers: Simulator[] = [];
  private paced: Set<Simulator> = new Set();
  private defect: unknown;
  /** An engine that never asks for the schemas of identities gets none. */
  private knowsIdentities: boolean = false;

  private constructor(
    readonly socket: string,
    private readonly newest: Protocol,
  ) {}

  /** `newest` is the protocol for every type that does not ask for 5. */
  static async start(socket: string, newest: Protocol): Promise<ProviderServer> {
    const server = new ProviderServer(socket, newest);
    await server.listenAfresh();
    return server;
  }

  /** Drops every connection, and with it any call that an engine sent before it died. */
  async listenAfresh(): Promise<void> {
    this.stop();
    const grpc = new Server({
      "grpc.max_receive_message_length": -1,
      "grpc.max_send_message_length": -1,
      "grpc.enable_channelz": 0,
    });
    this.grpc = grpc;
    for (const version of [5, 6] as const) {
      for (const name of Object.keys(METHODS) as MethodName[]) {
        const { path, decode, encode } = methodCodec(version, name);
        grpc.register(path, this.handler(name, version, grpc), encode, decode, "unary");
      }
    }
    await promisify(grpc.bindAsync.bind(grpc))(`unix:${this.socket}`, ServerCredentials.createInsecure());
  }

  /** Serves these cases and no others, until the next call. */
  serve(cases: readonly ServedCase[]): void {
    this.callers = [];
    this.simulated = cases[0]?.simulated;
    const paced = cases.length <= PACE.mostCases ? cases.filter(({ isPaced }) => isPaced) : [];
    this.paced = new Set(paced.map(({ simulator }) => simulator));
    const simulator = new Simulator({ [UPSTREAM_TYPE]: UPSTREAM_SCHEMA });
    const shared: ServedCase[] = cases.some((one) => one.sharesUpstream) ? [{ simulator, prefix: SHARED }] : [];
    this.served = new Map(
      [...cases, ...shared].flatMap(({ simulator, prefix, sharesUpstream, isHandWritten }) =>
        Object.entries(simulator.schemas)
          .filter(([type, { real }]) => !real && !(sharesUpstream && type === UPSTREAM_TYPE))
          .map(([type, schema]) => [
            type.replace("_", `_${prefix}`),
            { simulator, type, schema, isInBoth: isHandWritten },
          ]),
      ),
    );
  }

  /** The cases that the engine has been working on, the latest first. */
  latestCallers(): Simulator[] {
    return [...new Set(this.callers.toReversed())];
  }

  /** An exception in the provider is planfuzz's own bug, and must never pass for the engine's. */
  throwIfBroken(): void {
    if (this.defect) throw this.defect;
  }

  stop(): void {
    this.grpc?.forceShutdown();
  }

  private handler(name: MethodName, version: Protocol, grpc: Server): handleUnaryCall<Request, object> {
    return (call, reply) => {
      if (grpc !== this.grpc) return;
      const giveUp = (error: unknown): void => {
        this.defect ??= error;
        reply({ code: status.INTERNAL, details: messageOf(error) });
      };
      try {
        const answer = name === "GetProviderSchema" ? this.schemas(version) : this.answer(name, call.request);
        const delay = name === "ApplyResourceChange" ? this.delayFor(call.request) : 0;
        const diagnosing = this.simulated?.diagnose(name, call.request);
        if (diagnosing) diagnosing.then((diagnostics) => reply(null, { ...answer, diagnostics }), giveUp);
        else if (delay > 0) setTimeout(reply, delay, null, answer);
        else reply(null, answer);
      } catch (error) {
        giveUp(error);
      }
    };
  }

  private delayFor({ typeName }: Request): number {
    const served = this.served.get(typeName);
    return served && this.paced.has(served.simulator)
      ? PACE.leastMs + (crc32(served.type) % (PACE.mostMs - PACE.leastMs))
      : 0;
  }

  private answer(name: MethodName, request: Request): object {
    if (name === "GetResourceIdentitySchemas") return this.identities();
    const handle = RESOURCE_HANDLERS[name];
    if (!handle) return STATELESS_HANDLERS[name]?.(request) ?? {};
    const simulated = this.simulated?.answer(name, request);
    if (simulated) return simulated;
    const served = this.served.get(schemaKey(request.typeName, name === "ReadDataSource"));
    if (!served) throw new Error(`${name} was called for ${request.typeName}, which is not served`);
    this.callers.push(served.simulator);
    return handle(
      request,
      this.knowsIdentities ? served : { ...served, schema: { ...served.schema, identified: undefined } },
    );
  }

  private identities(): object {
    this.knowsIdentities = true;
    const types = [...this.served].filter(([, { schema }]) => schema.identified && !schema.dataSource);
    return { schemas: Object.fromEntries(types.map(([type]) => [type, IDENTITY_SCHEMA])) };
  }

  private schemas(version: Protocol): object {
    const simulated = Object.entries(this.simulated?.schemas ?? {}).map(
      ([key, schema]) => [key, { schema, isInBoth: false }] as const,
    );
    const offered = [...this.served, ...simulated].filter(([, served]) => canServe(served, version, this.newest));
    const messages = (dataSources: boolean): object =>
      Object.fromEntries(
        offered
          .filter(([, { schema }]) => Boolean(schema.dataSource) === dataSources)
          .map(([key, { schema }]) => [key.replace(/^data\./, ""), schemaMessage(schema)]),
      );
    return {
      provider: schemaMessage({ type: objectOf(this.simulated ? { simulated: "bool" } : { region: "string" }) }),
      resources: messages(false),
      dataSources: messages(true),
      ...STATELESS_SCHEMAS,
      capabilities: { planDestroy: true, schemaCallOptional: true, movesState: true },
    };
  }
}

/** Protocol 5 has no nested attributes. */
function canServe(
  { schema, isInBoth }: Pick<Served, "schema" | "isInBoth">,
  version: Protocol,
  newest: Protocol,
): boolean {
  if (!isInBoth && version !== (schema.protocol5 ? 5 : newest)) return false;
  return version === 6 || !fieldsIn(schema.type).some((field) => field.syntax === "nested");
}
