import type { Property } from "./property.js";

/** What the engine sends to a provider is what the plugin protocol says that it sends. */
export const protocolKept: Property = {
  name: "protocol-kept",
  severity: "misleads",
  standsAlone: true,
  kinds: { "wrong-request": { symptom: "a provider is sent a wrong request: {}" } },
  rule:
    "The plugin protocol's definition, and the page on the lifecycle of a change, say what each field of a request holds. " +
    "Providers rely on that.",
  wrongCalls: ({ about }, { wrongRequests = [] }) =>
    wrongRequests
      .filter(({ fault }) => fault === about)
      .map(({ type, fault }) => `a request for ${type} in which ${fault}`),
  applies: ({ plan }, { trace }) =>
    plan !== undefined && Object.keys(trace.schemas).some((type) => type.includes("planfuzz")),
  check: ({ wrongRequests = [] }) =>
    wrongRequests.map(({ type, fault }) => ({
      code: "wrong-request",
      about: fault,
      expected: `each request for ${type} keeps to the protocol`,
      observed: `in one, ${fault}`,
    })),
};
