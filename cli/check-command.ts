import type { Command } from "commander";
import { nonEmpty, reporting, shared } from "./flags.js";
import { type CampaignFlags, perform } from "./perform.js";
import { realFlags } from "./target-flags.js";

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("check the properties on hand-written HCL")
    .argument("<dir>", "a folder of step folders, or one plain module", nonEmpty)
    .action(action);
  for (const option of [shared.engine(), ...realFlags(), shared.failOn(), shared.timeout(), ...reporting()]) {
    command.addOption(option);
  }
}

async function action(dir: string, flags: CampaignFlags): Promise<void> {
  const { check } = await import("../campaign/check.js");
  await perform(flags, { full: true, rerun: process.argv.slice(2) }, (options) => check(dir, options));
}
