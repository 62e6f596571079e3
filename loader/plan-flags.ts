import { isAtLeast, type Release, releaseName } from "../model/release.js";
import { MODE_FLAGS, type Mode } from "../model/scenario/scenario.js";
import { InputError } from "../support/errors.js";
import { lookup } from "../support/records.js";

/** What the flags of a step's first plan choose. */
export interface PlanChoice {
  readonly mode: Mode;
  /** Those that the mode does not bring, each in one spelling. */
  readonly flags: readonly string[];
  readonly targets?: readonly string[];
  readonly excludes?: readonly string[];
}

const ALLOWED = "-target=ADDRESS, -exclude=ADDRESS, -replace=ADDRESS, -destroy, -refresh-only and -refresh=false";
const ADDRESS_FLAGS = ["target", "exclude", "replace"];
/** Each switch, and the value that it has unless it is given. */
const SWITCHES = { destroy: false, "refresh-only": false, refresh: true };
const [TRUE, FALSE] = [/^(1|t|T|true|True|TRUE)$/, /^(0|f|F|false|False|FALSE)$/];

const NAME = String.raw`[\p{ID_Start}_][\p{ID_Continue}-]*`;
const KEY = String.raw`(\[(0|[1-9]\d*|"([^"\\\p{C}]|\\["\\nrt])*")\])?`;
const CALL = String.raw`module\.${NAME}${KEY}`;
/** As the engines print one, since that is what it is compared with. */
const ADDRESS = new RegExp(String.raw`^(${CALL}\.)*((data\.|ephemeral\.)?${NAME}\.${NAME}${KEY})$`, "u");

/** Reads arguments as the engines do. `where` names them in messages. */
export function readPlanFlags(args: readonly string[], release: Release, where: string): PlanChoice {
  const flags = normalised(args, where);
  const missing = flags.find((flag) => !isKnownTo(release, flag));
  if (missing) throw new InputError(`${where}: ${releaseName(release)} has no ${missing.split("=")[0]}`);
  const addresses = (start: string): string[] | undefined => {
    const given = flags.filter((flag) => flag.startsWith(start)).map((flag) => flag.slice(start.length));
    return given.length > 0 ? given : undefined;
  };
  const [targets, excludes] = [addresses("-target="), addresses("-exclude=")];
  const has = (mode: Mode): Mode | undefined =>
    MODE_FLAGS[mode].every((one) => flags.includes(one)) ? mode : undefined;
  const partial = targets ? "targeted" : excludes && "excluding";
  const mode = has("destroy") ?? has("refresh-only") ?? partial ?? has("no-refresh") ?? "normal";
  return { mode, flags: flags.filter((flag) => !MODE_FLAGS[mode].includes(flag)), targets, excludes };
}

/** A flag has one dash or two. An address follows `=` or is the next argument, and of one switch the last counts. */
function normalised(args: readonly string[], where: string): string[] {
  const rest = [...args];
  const addressed: string[] = [];
  const switches = new Map<string, boolean>();
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const [, name = "", value] = /^--?([a-z-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (ADDRESS_FLAGS.includes(name)) {
      const address = value ?? rest.shift() ?? "";
      if (!ADDRESS.test(address)) {
        throw new InputError(
          `${where}: -${name} needs an address as a plan prints it, such as module.a[0].b_c.d["e"], and has ${JSON.stringify(address)}`,
        );
      }
      addressed.push(`-${name}=${address}`);
    } else if (Object.hasOwn(SWITCHES, name) && [TRUE, FALSE].some((truth) => truth.test(value ?? "true"))) {
      switches.set(name, TRUE.test(value ?? "true"));
    } else {
      throw new InputError(
        `${where}: ${JSON.stringify(arg)} is not allowed. "plan" takes ${ALLOWED}, each as one string`,
      );
    }
  }
  const changed = [...switches].filter(([name, isOn]) => isOn !== lookup(SWITCHES, name));
  return [...changed.map(([name, isOn]) => (isOn ? `-${name}` : `-${name}=false`)), ...addressed];
}

/** An engine's refusal of a flag that it lacks would pass for its verdict on the configuration. */
function isKnownTo(release: Release, flag: string): boolean {
  if (flag.startsWith("-exclude")) return release.product === "tofu" && isAtLeast(release, "1.9.0");
  if (flag.startsWith("-replace")) return isAtLeast(release, "0.15.2");
  return flag !== "-refresh-only" || isAtLeast(release, "0.15.4");
}
