import { z } from "zod";
import { RESPELLINGS, SPOILINGS } from "../model/scenario/example.js";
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

export const exampleShape = z.strictObject({
  kind: z.literal("example"),
  name: z.string(),
  steps: z
    .array(
      z.strictObject({
        files: dictionary(path, z.string()),
        plan: flags.optional(),
        expect: z.enum(["accepted", "refused"]).optional(),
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
          as: z.enum([...RESPELLINGS, ...SPOILINGS]),
        }),
        z.strictObject({ kind: z.literal("remove"), step, at: z.strictObject(block) }),
        z.strictObject({ kind: z.literal("plan"), step, flags }),
        z.strictObject({ kind: z.literal("wrap"), instances: z.int().min(0).max(MOST.instances) }),
      ]),
    )
    .max(MOST.edits),
});
