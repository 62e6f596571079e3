import type { Finding, Result } from "../model/findings/result.js";
import { isFailing } from "../model/findings/result.js";
import { upgradeIsQuiet, upgradeUpdates } from "../properties/upgrade/upgrade-is-quiet.js";
import { uniqueBy } from "../support/records.js";
import { counted, someOf } from "./text.js";

/** For a pull request: what the change brings, and what it does to those who use the version before it. */
export function describeChange({ campaign, findings, notices, coverage }: Result): string[] {
  const { baseline, upgradeFrom, module, modules } = campaign ?? {};
  if (baseline === undefined && upgradeFrom === undefined) return [];
  const [destroying, updating] = [findings.filter(isFailing), notices].map((some) =>
    some.filter(({ property }) => [upgradeIsQuiet.name, upgradeUpdates.name].includes(property)),
  ) as [Finding[], Finding[]];
  const brought = findings.filter((one) => isFailing(one) && !destroying.includes(one));
  const inherited = findings.filter(({ status }) => status === "inherited");
  const placesOf = (some: readonly Finding[]): string =>
    someOf(uniqueBy(some.map(({ violation, id }) => violation?.resource ?? id)));
  const judged = counted(coverage.properties[upgradeIsQuiet.name] ?? 0, "input");
  const effects = [
    ...(destroying.length > 0 ? [`destroys, replaces or refuses ${placesOf(destroying)}`] : []),
    ...(updating.length > 0 ? [`updates ${placesOf(updating)}`] : []),
  ];
  return [
    ...(baseline === undefined
      ? []
      : [
          `This change brings ${brought.length > 0 ? `${counted(brought.length, "finding")}, at ${placesOf(brought)}` : "no finding"}.` +
            (inherited.length > 0 ? ` Its base already had ${inherited.length}.` : ""),
        ]),
    ...(upgradeFrom !== undefined
      ? [
          `For existing users, the upgrade ${effects.join(", and ") || "changes nothing"}. That was judged on ${judged}.`,
        ]
      : (module ?? modules)
        ? ["What it does to existing users was not judged: that needs --upgrade-from."]
        : []),
  ];
}
