// The form of the list of values. The list is model-labelled: a model chose each value from pictures of
// the pages, and found its source in the answers, before any was tried with Jurat.

/** A place in an answer that is not an element, such as a member of its JSON. */
export interface Member {
  /** Matches the path and the query of the request. */
  url: RegExp;
  /** Texts that follow one another in the answer. The last ends at the value, or inside it. */
  after: string[];
}

export interface Value {
  /** Unique within its application. */
  name: string;
  /** CSS for the element on the screen. `:contains(text)` keeps the elements with that text. */
  at: string;
  /** The text in that element on which the user clicks. */
  shows: string | RegExp;
  /** What the site calls it, if it sent something other than what the screen shows. */
  is?: string | RegExp;
  /**
   * Where it comes from, if not from the element `at` of the page as it was sent. Any of several will
   * do. With none, the page worked it out itself, and only a refusal is not wrong.
   */
  from?: Member[];
  /** CSS for the frame that holds it. */
  frame?: string;
}

/** What a user sees after opening `path`, and clicking on each of `steps`. */
export interface View {
  path: string;
  steps?: string[];
  values: Value[];
}

export function value(
  name: string,
  at: string,
  shows: Value['shows'],
  more: Pick<Value, 'is' | 'from' | 'frame'> = {},
): Value {
  return { name, at, shows, ...more };
}

export const member = (url: RegExp, ...after: string[]): Member => ({ url, after });
