// Checks that parsed JSON has the expected shape.

/**
 * Returns what is wrong with a value, or nothing.
 * @typedef {(value: unknown, path: string) => string | undefined} Shape
 */

/** @type {(what: string, test: (value: unknown) => boolean) => Shape} */
export const satisfying = (what, test) => (value, path) =>
  test(value) ? undefined : `${path} must be ${what}`;

export const anything = satisfying('present', (value) => value !== undefined);
export const boolean = satisfying('true or false', (value) => typeof value === 'boolean');
// JSON can spell half a surrogate pair, which has no UTF-8 form.
export const string = satisfying(
  'a string',
  (value) => typeof value === 'string' && !/\p{Cs}/u.test(value),
);

/** @type {(min?: number, max?: number) => Shape} */
export const integer = (min = 0, max = Number.MAX_SAFE_INTEGER) =>
  satisfying(
    `an integer from ${min} to ${max}`,
    (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  );

/** @type {(...names: string[]) => Shape} */
export const oneOf = (...names) =>
  satisfying(`one of ${names.join(', ')}`, (value) => names.some((name) => name === value));

/** @type {(what: string, pattern: RegExp) => Shape} */
export const matching = (what, pattern) =>
  satisfying(what, (value) => typeof value === 'string' && pattern.test(value));

/** @type {(shape: Shape) => Shape} */
export const optional = (shape) => (value, path) =>
  value === undefined ? undefined : shape(value, path);

/** @type {(shape: Shape) => Shape} */
export const nullable = (shape) => (value, path) =>
  value === null ? undefined : shape(value, path);

/** @type {(shape: Shape) => Shape} */
export const maybe = (shape) => optional(nullable(shape));

/** @type {(first: Shape, second: Shape) => Shape} */
export const either = (first, second) => (value, path) => first(value, path) && second(value, path);

/** @type {(item: Shape, min?: number, max?: number) => Shape} */
export const list =
  (item, min = 0, max = Number.POSITIVE_INFINITY) =>
  (value, path) => {
    if (!Array.isArray(value)) return `${path} must be a list`;
    if (value.length < min) return `${path} must not be empty`;
    if (value.length > max) return `${path} must have at most ${max} entries`;
    return value.reduce((fault, entry, at) => fault ?? item(entry, `${path}[${at}]`), undefined);
  };

/** @type {(first: Shape, second: Shape) => Shape} */
export const pair = (first, second) => (value, path) =>
  Array.isArray(value) && value.length === 2
    ? (first(value[0], `${path}[0]`) ?? second(value[1], `${path}[1]`))
    : `${path} must be a name and a value`;

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * An object whose other members are ignored.
 * @type {(members: Record<string, Shape>) => Shape}
 */
export const object = (members) => (value, path) => {
  if (!isObject(value)) return `${path} must be an object`;
  const faults = Object.entries(members).map(([name, shape]) =>
    shape(value[name], `${path}.${name}`),
  );
  return faults.find(Boolean);
};

/**
 * An object with no other members.
 * @type {(members: Record<string, Shape>) => Shape}
 */
export const exactly = (members) => (value, path) => {
  const unknown = Object.keys(isObject(value) ? value : {}).find(
    (name) => !Object.hasOwn(members, name),
  );
  return unknown === undefined
    ? object(members)(value, path)
    : `${path}.${unknown} is not a known member`;
};
