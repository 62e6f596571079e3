import type { Command } from "commander";

export function addBisectCommand(_program: Command): void {}
