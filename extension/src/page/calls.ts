import * as v from 'valibot';

const Headers = v.array(v.tuple([v.string(), v.string()]));

/** One `fetch` or `XMLHttpRequest` of a page. The page can forge these, so they are only hints. */
export const Call = v.object({
  method: v.pipe(v.string(), v.regex(/^[A-Z][A-Z-]*$/)),
  url: v.pipe(v.string(), v.url(), v.startsWith('https://')),
  /** Only those that the page's script set. */
  headers: Headers,
  body: v.optional(v.string()),
  mode: v.optional(v.picklist(['cors', 'no-cors', 'same-origin'])),
  withCookies: v.boolean(),
  sentAt: v.number(),
  status: v.number(),
  responseHeaders: Headers,
  /** The answer's bytes, one a character. Absent unless it is data of a size that can be proven. */
  content: v.optional(v.string()),
});

export type Call = v.InferOutput<typeof Call> & {
  /** The origin of the frame that made it. This comes from the browser, and cannot be forged. */
  frame?: string;
  /** Present if its frame is inside a page of another site: which cookies the browser allows it. */
  thirdParty?: 'partitioned' | 'unpartitioned';
  /** In Firefox, the cookie store of its tab. Each container has its own logins. */
  store?: string;
};
