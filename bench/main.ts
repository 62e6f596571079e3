import { availableParallelism, cpus } from "node:os";
import { acceptance } from "./acceptance.js";
import { endurance } from "./endurance.js";
import { expressions } from "./expressions.js";
import { faults } from "./faults/bench.js";
import { moduleFolder } from "./module-folder.js";
import { modules, plantedBugs } from "./modules.js";
import { providers } from "./providers.js";
import { speed } from "./speed.js";

// npm run bench [-- speed | expressions | providers | acceptance | modules | module-bugs | endurance | faults [ENGINE...]]
// npm run bench -- module DIR [PROVIDER...]

const [TOFU, TERRAFORM] = ["tofu@1.11.5", "terraform@1.15.5"];
const BENCHMARKS = new Map([
  ["speed", { bench: speed, engines: [TOFU, TERRAFORM] }],
  ["expressions", { bench: expressions, engines: [TOFU, TERRAFORM] }],
  ["modules", { bench: modules, engines: [TOFU] }],
  ["module-bugs", { bench: plantedBugs, engines: [TOFU] }],
  ["providers", { bench: providers, engines: [TOFU] }],
  ["acceptance", { bench: acceptance, engines: [TERRAFORM] }],
  // The wrapper edits the state file, and Terraform's batches keep theirs behind a server.
  ["faults", { bench: faults, engines: [TOFU] }],
  ["faults-beside-known", { bench: (engine: string) => faults(engine, "beside a known defect"), engines: [TOFU] }],
  ["endurance", { bench: endurance, engines: [TOFU] }],
]);

const [name = "speed", ...named] = process.argv.slice(2);
const chosen = BENCHMARKS.get(name);
if (!chosen && !(name === "module" && named[0]))
  throw new Error(`choose module DIR, or one of ${[...BENCHMARKS.keys()].join(", ")}`);
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
if (chosen) for (const engine of named.length > 0 ? named : chosen.engines) await chosen.bench(engine);
else await moduleFolder(TOFU, named[0] ?? "", named.slice(1));
