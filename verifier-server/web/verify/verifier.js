// Calls to the verifier that serves this page.

/** Why a file was not checked. It says nothing about the proof. */
export class NotChecked extends Error {}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<{ status: number, json: any }>}
 */
export async function ask(path, options) {
  try {
    const response = await fetch(path, { ...options, signal: AbortSignal.timeout(15_000) });
    return { status: response.status, json: await response.json() };
  } catch {
    throw new NotChecked('This verifier could not be reached. Try again in a moment.');
  }
}

/** @returns {Promise<{ keys: { kid: string }[] }>} */
export async function keySet() {
  const { status, json } = await ask('.well-known/jwks.json', { cache: 'no-store' });
  if (status === 200 && Array.isArray(json?.keys)) return json;
  throw new NotChecked("This verifier's keys could not be loaded. Try again in a moment.");
}
