// Exact decimals and dates.

/**
 * A JSON number with no exponent and no needless zero, as attestations write it.
 * @param {string} text
 * @returns {string | undefined} nothing, unless it has at most 48 digits within 100 places of the point
 */
export function canonicalDecimal(text) {
  const parts =
    text.length <= 256 && /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d{1,3}))?$/.exec(text);
  if (!parts) return undefined;
  const [, sign = '', whole = '', fraction = '', power = '0'] = parts;
  const significant = (whole + fraction).replace(/^0+/, '');
  const digits = significant.replace(/0+$/, '');
  const point = significant.length - fraction.length + Number(power);
  if (!digits) return '0';
  if (digits.length > 48 || Math.abs(point) > 100) return undefined;
  if (point <= 0) return `${sign}0.${'0'.repeat(-point)}${digits}`;
  if (point >= digits.length) return sign + digits.padEnd(point, '0');
  return `${sign}${digits.slice(0, point)}.${digits.slice(point)}`;
}

/**
 * The floor and the ceiling of `decimal × 10^scale`.
 * @param {string} decimal A canonical decimal.
 * @param {number} scale
 * @returns {[bigint, bigint]}
 */
export function toUnits(decimal, scale) {
  const [whole, fraction = ''] = decimal.split('.');
  const truncated = BigInt(whole + fraction.padEnd(scale, '0').slice(0, scale));
  const remainder = BigInt(fraction.length > scale);
  return decimal.startsWith('-')
    ? [truncated - remainder, truncated]
    : [truncated, truncated + remainder];
}

/**
 * Whether this is a day of the Gregorian calendar, written `YYYY-MM-DD`.
 * @param {string} text
 */
export function isDate(text) {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;
}
