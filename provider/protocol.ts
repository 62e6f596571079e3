import protobuf from "protobufjs";

// The parts of plugin protocols 5 and 6 that the synthetic provider uses. Their field numbers are the same but for
// `write_only`, and field 10 of an attribute means something else in each.
const definition = (version: Protocol): string => `
syntax = "proto3";
message Empty {}
message Wrapped { bytes msgpack = 1; }
message Diagnostic { int32 severity = 1; string summary = 2; string detail = 3; AttributePath attribute = 4; }
message PathStep { oneof selector { string attribute = 1; string key = 2; int64 index = 3; } }
message AttributePath { repeated PathStep steps = 1; }

message Schema { int64 version = 1; Block block = 2; }
message Block { repeated Attribute attributes = 2; repeated NestedBlock blocks = 3; }
message NestedBlock { string name = 1; Block block = 2; int32 nesting = 3; }
message NestedType { repeated Attribute attributes = 1; int32 nesting = 3; }
message Attribute {
  string name = 1; bytes type = 2; bool required = 4; bool optional = 5; bool computed = 6; bool sensitive = 7;
  ${version === 6 ? "NestedType nested = 10; bool writeOnly = 11;" : "bool writeOnly = 10;"}
}
message ActionSchema { Schema schema = 1; }
  message ActionEvent { Empty completed = 2; }
  message Capabilities { bool planDestroy = 1; bool schemaCallOptional = 2; bool movesState = 3; }
message SchemaResponse {
  Schema provider = 1; map<string, Schema> resources = 2; map<string, Schema> dataSources = 3;
  Capabilities capabilities = 6; map<string, Function> functions = 7; map<string, Schema> ephemeralResources = 8;
    map<string, ActionSchema> actions = 11;
}
message Parameter { string name = 1; bytes type = 2; bool allowsNull = 3; }
message Result { bytes type = 1; }
message Function { repeated Parameter parameters = 1; Parameter variadic = 2; Result result = 3; }
message FunctionsResponse { map<string, Function> functions = 1; }
message CallRequest { string name = 1; repeated Wrapped args = 2; }
message IdentityAttribute { string name = 1; bytes type = 2; bool requiredForImport = 3; }
message IdentitySchema { repeated IdentityAttribute attributes = 2; }
message IdentitySchemas { map<string, IdentitySchema> schemas = 1; }
message Identity { Wrapped value = 1; }
message IdentityResponse { Identity identity = 1; }

message RawState { bytes json = 1; }
message UpgradeRequest { string typeName = 1; int32 version = 2; RawState raw = 3; }
message ReadRequest { string typeName = 1; Wrapped value = 2; }
message ValueResponse { Wrapped value = 1; repeated Diagnostic diagnostics = 2; }
message RefreshRequest { string typeName = 1; Wrapped value = 2; bytes privateData = 3; Identity identity = 6; }
message RefreshResponse { Wrapped value = 1; bytes privateData = 3; Identity identity = 5; }
message PlanRequest {
  string typeName = 1; Wrapped prior = 2; Wrapped proposed = 3; Wrapped config = 4; bytes privateData = 5;
  Identity identity = 8;
}
message PlanResponse {
  Wrapped value = 1; repeated AttributePath replacePaths = 2; bytes privateData = 3; repeated Diagnostic diagnostics = 4;
  bool legacy = 5; Identity identity = 7;
}
message ApplyRequest { string typeName = 1; Wrapped prior = 2; Wrapped planned = 3; Wrapped config = 4; bytes privateData = 5; }
message ApplyResponse {
  Wrapped value = 1; bytes privateData = 2; repeated Diagnostic diagnostics = 3; bool legacy = 4; Identity identity = 5;
}
message ClientCapabilities { bool writeOnly = 1; }
  message ValidateRequest { string typeName = 1; Wrapped config = 2; ClientCapabilities capabilities = 3; }
  message ValidateResponse { repeated Diagnostic diagnostics = 1; }
message ImportRequest { string typeName = 1; string id = 2; Identity identity = 4; }
message Imported { string typeName = 1; Wrapped value = 2; Identity identity = 4; }
message ImportResponse { repeated Imported imported = 1; }
message MoveRequest {
    string sourceProvider = 1; string sourceType = 2; int32 version = 3; RawState raw = 4; string typeName = 5;
    bytes privateData = 6;
  }
message MoveResponse { Wrapped value = 1; bytes privateData = 3; Identity identity = 4; }
message OpenResponse { Wrapped value = 3; }
`;

export type Protocol = 5 | 6;

interface Method {
  readonly request: string;
  readonly response: string;
  /** Its name in protocol 5, if that differs. */
  readonly formerly?: string;
}

export const METHODS = {
  GetProviderSchema: { request: "Empty", response: "SchemaResponse", formerly: "GetSchema" },
  GetResourceIdentitySchemas: { request: "Empty", response: "IdentitySchemas" },
  UpgradeResourceIdentity: { request: "UpgradeRequest", response: "IdentityResponse" },
  ValidateProviderConfig: { request: "Empty", response: "Empty", formerly: "PrepareProviderConfig" },
  ValidateResourceConfig: {
    request: "ValidateRequest",
    response: "ValidateResponse",
    formerly: "ValidateResourceTypeConfig",
  },
  ValidateDataResourceConfig: {
    request: "ValidateRequest",
    response: "ValidateResponse",
    formerly: "ValidateDataSourceConfig",
  },
  ConfigureProvider: { request: "Empty", response: "Empty", formerly: "Configure" },
  UpgradeResourceState: { request: "UpgradeRequest", response: "ValueResponse" },
  ReadResource: { request: "RefreshRequest", response: "RefreshResponse" },
  PlanResourceChange: { request: "PlanRequest", response: "PlanResponse" },
  ApplyResourceChange: { request: "ApplyRequest", response: "ApplyResponse" },
  ImportResourceState: { request: "ImportRequest", response: "ImportResponse" },
  ReadDataSource: { request: "ReadRequest", response: "ValueResponse" },
  MoveResourceState: { request: "MoveRequest", response: "MoveResponse" },
  ValidateEphemeralResourceConfig: { request: "Empty", response: "Empty" },
  OpenEphemeralResource: { request: "ReadRequest", response: "OpenResponse" },
  CloseEphemeralResource: { request: "Empty", response: "Empty" },
  ValidateActionConfig: { request: "Empty", response: "Empty" },
  PlanAction: { request: "Empty", response: "Empty" },
  // It answers with a stream, and a stream of one message is the same on the wire as a single answer.
  InvokeAction: { request: "Empty", response: "ActionEvent" },
  GetFunctions: { request: "Empty", response: "FunctionsResponse" },
  CallFunction: { request: "CallRequest", response: "ValueResponse" },
  StopProvider: { request: "Empty", response: "Empty", formerly: "Stop" },
} as const satisfies Record<string, Method>;

export type MethodName = keyof typeof METHODS;

export interface Wrapped {
  readonly msgpack: Uint8Array;
}

export const SEVERITY = { error: 1, warning: 2 } as const;

export interface Diagnostic {
  readonly severity: number;
  readonly summary: string;
  readonly detail: string;
  readonly attribute?: object | null;
}

export interface Identity {
  readonly value: Wrapped | null;
}

/** The fields of all requests together: each method reads only those of its own message. */
export interface Request {
  readonly privateData: Uint8Array;
  readonly typeName: string;
  readonly sourceProvider: string;
  readonly sourceType: string;
  readonly id: string;
  readonly version: number;
  readonly raw: { readonly json: Buffer };
  readonly value: Wrapped;
  readonly prior: Wrapped;
  readonly proposed: Wrapped;
  readonly planned: Wrapped;
  readonly config: Wrapped;
  readonly identity: Identity | null;
  readonly name: string;
  readonly args: readonly Wrapped[];
}

export interface MethodCodec {
  readonly path: string;
  decode(bytes: Uint8Array): Request;
  encode(response: object): Buffer;
  /** The same for a client. */
  encodeRequest(request: object): Buffer;
  decodeResponse(bytes: Uint8Array): { readonly diagnostics?: readonly Diagnostic[] };
}

const ROOTS: Record<Protocol, protobuf.Root> = {
  5: protobuf.parse(definition(5)).root,
  6: protobuf.parse(definition(6)).root,
};

export function methodCodec(version: Protocol, name: MethodName): MethodCodec {
  const method: Method = METHODS[name];
  const [request, response] = [ROOTS[version].lookupType(method.request), ROOTS[version].lookupType(method.response)];
  return {
    path: `/tfplugin${version}.Provider/${(version === 5 && method.formerly) || name}`,
    decode: (bytes) => request.decode(bytes) as unknown as Request,
    encode: (message) => Buffer.from(response.encode(message).finish()),
    encodeRequest: (message) => Buffer.from(request.encode(message).finish()),
    decodeResponse: (bytes) => response.decode(bytes) as object,
  };
}
