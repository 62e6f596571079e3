import { z } from "zod";
import { REWRITES, SETTINGS, STEP_EVENTS, WRAPPINGS } from "../model/scenario/example.js";
import { dictionary } from "./value-shapes.js";

/** A little more than any example has. */
const MOST = { steps: 20, edits: 20, instances: 2 };

/** It is written below a scratch folder, and must stay there. */
const path = z
  .string()
  .regex(/^(?!.*(^|\/)\.\.?(\/|$))[^/\0][^\0]*\.(tf|tofu|json)$/, "expected a configuration file's relative path");
const step = z
  .int()
  .min(0)
  .max(MOST.steps + 1);
const block = { file: path, block: z.string(), nth: z.int() };
const flags = z.array(z.string());

const event = z.enum(STEP_EVENTS);

export const exampleShape = z.strictObject({
  kind: z.literal("example"),
  name: z.string(),
  isWhole: z.literal(true).optional(),
  steps: z
    .array(
      z.strictObject({
        files: dictionary(path, z.string()),
        plan: flags.optional(),
        expect: z.enum(["accepted", "refused"]).optional(),
        event: event.optional(),
        environment: dictionary(z.string(), z.string()).optional(),
      }),
    )
    .min(1)
    .max(MOST.steps),
  edits: z
    .array(
      z.discriminatedUnion("kind", [
        z.strictObject({
          kind: z.literal("rewrite"),
          step,
          at: z.strictObject({ ...block, argument: z.string(), part: z.int() }),
          as: z.enum(REWRITES),
        }),
        z.strictObject({ kind: z.literal("set"), step, at: z.strictObject(block), setting: z.enum(SETTINGS) }),
        z.strictObject({ kind: z.literal(["remove", "postpone", "drop", "repeat"]), step, at: z.strictObject(block) }),
        z.strictObject({ kind: z.literal("plan"), step, flags }),
        z.strictObject({ kind: z.literal("event"), step, event }),
        z.strictObject({
          kind: z.literal("wrap"),
          step,
          by: z.enum(WRAPPINGS),
          instances: z.int().min(0).max(MOST.instances),
        }),
        z.strictObject({ kind: z.literal(["json", "serve"]) }),
      ]),
    )
    .max(MOST.edits),
});
