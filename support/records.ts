/**
 * String-keyed data. Keys come from generators and users and may be `__proto__` or `constructor`, so read them with
 * `lookup` and build them with `Object.fromEntries` or a computed key, never by assignment.
 */
export type Dictionary<T> = Readonly<Record<string, T>>;

export function lookup<T>(dictionary: Dictionary<T>, key: string | number): T | undefined {
  return Object.hasOwn(dictionary, key) ? dictionary[key] : undefined;
}

/** Maps each value, leaving out the keys for which `change` gives `undefined`. */
export function mapValues<T, U>(
  dictionary: Dictionary<T>,
  change: (value: T, key: string) => U | undefined,
): Dictionary<U> {
  // Every value passes through here, and `Object.fromEntries` takes several times as long.
  let mapped: Record<string, U> = {};
  for (const key of Object.keys(dictionary)) {
    const changed = change(dictionary[key] as T, key);
    if (changed === undefined) continue;
    if (key === "__proto__") mapped = { ...mapped, [key]: changed };
    else mapped[key] = changed;
  }
  return mapped;
}

export function without<T>(dictionary: Dictionary<T>, unwanted: string | number): Dictionary<T> {
  return mapValues(dictionary, (value, key) => (key === String(unwanted) ? undefined : value));
}

/** Keeps the first of the items that share a key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => string = JSON.stringify): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = keyOf(item);
    return !seen.has(key) && seen.add(key);
  });
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, T>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Never goes deeper than `levels` itself, so it can guard a recursive walk. */
export function isNestedDeeper(json: unknown, levels: number): boolean {
  if (typeof json !== "object" || json === null) return false;
  return levels === 0 || Object.values(json).some((child) => isNestedDeeper(child, levels - 1));
}

/** Works out each key's value once. */
export function memoized<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key) as T;
}

/** The same for data that never changes, by its identity. What is known of it goes when it does. */
export function weaklyMemoized<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key) as T;
}

/** The first text that `find` gives for any of the items. */
export function firstOf<T>(items: readonly T[], find: (item: T) => string | false | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

/** Splits items into the fewest parts of at most `most`, all of about one size. */
export function inParts<T>(items: readonly T[], most: number): T[][] {
  const size = Math.ceil(items.length / Math.ceil(items.length / most));
  return Array.from({ length: Math.ceil(items.length / size) || 0 }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}

/** The first of each list, then the second of each, and so on. */
export function interleaved<T>(lists: readonly (readonly T[])[]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}
