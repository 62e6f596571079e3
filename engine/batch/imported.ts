import { type Failure, forgets, ownRefusal, type Trace } from "../../model/trace/trace.js";

// An object that a configuration imports was there before planfuzz, and must be there after it.

/** The addresses of the imported objects in any of these steps. */
export function importedIn(steps: Trace["steps"]): Set<string> {
  let imported = new Set<string>();
  for (const { plan, apply, failures } of steps) {
    const changes = plan?.changes ?? [];
    const arrivals = changes.filter(({ isImported, movedFrom }) => isImported || imported.has(movedFrom ?? ""));
    // An address that an object has moved from stays, since the move may not have been applied.
    imported = new Set([...imported, ...arrivals.map(({ address }) => address)]);
    // Once an object is surely forgotten, whatever comes to have its address is another one.
    if (!apply || failures.some(({ phase }) => phase === "apply")) continue;
    for (const change of changes) if (forgets(change) && !change.deposed) imported.delete(change.address);
  }
  return imported;
}

/** A refusal of the last step's plan, if it would delete or replace an imported object. */
export function harmToImported({ steps }: Trace): Failure | undefined {
  const imported = importedIn(steps);
  const harmed = steps
    .at(-1)
    ?.plan?.changes.find(
      ({ address, action }) => imported.has(address) && (action === "delete" || action === "replace"),
    );
  const summary = "planfuzz does not destroy an imported object";
  return harmed && ownRefusal(summary, `${summary}: the plan would ${harmed.action} ${harmed.address}`);
}
