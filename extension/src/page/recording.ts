/** The event that carries a call, as JSON, from the page's world to the extension's. */
export const CALL_EVENT = 'jurat:call';
export const MAX_RESPONSE_BYTES = 16 << 20;

/** The content scripts' global object. Pages cannot see it. */
export interface Recorded {
  juratCalls?: string[];
}
