export type Key = string | number;

/** Where something is inside a value: names for maps and objects, numbers for lists and tuples. */
export type Path = readonly Key[];

/** One step of a path as it is spelled: `.name`, `[0]` or `["key"]`. */
export type Selector = Key | { readonly key: string };

/** A path as it is spelled in `ignore_changes`. Different spellings can name the same place. */
export type Traversal = readonly Selector[];

export type Ignore = "all" | readonly Traversal[];

export function keyOf(selector: Selector): Key {
  return typeof selector === "object" ? selector.key : selector;
}

export function sameKey(a: Selector, b: Selector): boolean {
  return String(keyOf(a)) === String(keyOf(b));
}

/** Whether `path` is at or below `prefix`, however each is spelled. */
export function isWithin(path: Traversal, prefix: Traversal): boolean {
  return prefix.every((selector, depth) => path[depth] !== undefined && sameKey(path[depth], selector));
}

export function overlap(a: Traversal, b: Traversal): boolean {
  return isWithin(a, b) || isWithin(b, a);
}

export function isIdentifier(text: string): boolean {
  return /^[A-Za-z_][\w-]*$/.test(text);
}
