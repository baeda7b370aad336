import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';

export interface SiteRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
  /** False for a proof's request, which alone refuses compression. */
  fromBrowser: boolean;
}

export interface Reply {
  status: number;
  headers: Record<string, string | string[]>;
  body: string | Buffer;
  /** Sent in place of the body, until it ends or the client leaves. */
  stream?: Readable;
}

/** Answers a request, or leaves it for the 404 page. */
export type Site = (request: SiteRequest) => Reply | undefined | Promise<Reply | undefined>;

export const secret = () => randomBytes(18).toString('base64url');

export const escapeHtml = (text: string) =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

export function json(value: unknown, status = 200): Reply {
  return { status, headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(value) };
}

export function redirect(location: string, cookies: string[] = []): Reply {
  return { status: 302, headers: { Location: location, 'Set-Cookie': cookies }, body: '' };
}

export interface Brand {
  name: string;
  colour: string;
}

export function page(brand: Brand, title: string, content: string, status = 200): Reply {
  const body = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${title} · ${brand.name}</title>
<link rel="icon" href="data:,">
<style>
body{margin:0;font:16px/1.5 system-ui,sans-serif;background:#f4f5f7;color:#1b1f24}
header{background:${brand.colour};color:#fff;padding:16px 32px;font-weight:700}
main{max-width:560px;margin:32px auto;padding:8px 32px 32px;background:#fff;border-radius:12px}
.figure{font-size:36px;font-weight:700;margin:0}dt{color:#555;margin-top:12px}dd{margin:0}
table{width:100%}th{text-align:left}td:last-child,th:last-child{text-align:right}label,input{display:block;margin-bottom:8px}
input,button{font:inherit;padding:8px 16px}button{background:${brand.colour};color:#fff;border:0;border-radius:6px}
</style>
<header>${brand.name}</header>
<main>
<h1>${title}</h1>
${content}
</main>
</html>
`;
  return { status, headers: { 'Content-Type': 'text/html; charset=utf-8' }, body };
}

export function cookie(request: SiteRequest, name: string): string | undefined {
  const pairs = request.headers.cookie?.split('; ') ?? [];
  return pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
}

const LOGIN_FORM = `<form method="post" action="/login">
<label>User <input name="user" value="zoe"></label>
<label>Password <input name="password" type="password" value="sample"></label>
<button>Log in</button>
</form>`;

/** Puts a site behind a login form and an HttpOnly session cookie. */
export function withLogin(
  brand: Brand,
  home: string,
  site: Site,
  attributes = 'SameSite=Lax',
): Site {
  const sessions = new Set<string>();
  return (request) => {
    const { pathname } = request.url;
    if (pathname === '/login' && request.method === 'POST') {
      const form = new URLSearchParams(request.body);
      if (form.get('user') !== 'zoe' || form.get('password') !== 'sample') {
        return page(brand, 'Wrong user or password', LOGIN_FORM, 401);
      }
      const session = `${secret()}==`;
      sessions.add(session);
      return redirect(home, [
        `session=${session}; Path=/; Secure; HttpOnly; ${attributes}`,
        `_ga=GA1.2.${secret()}; Path=/; Secure`,
      ]);
    }
    if (pathname === '/login') return page(brand, 'Log in', LOGIN_FORM);
    if (pathname === '/logout') sessions.delete(cookie(request, 'session') ?? '');
    if (!sessions.has(cookie(request, 'session') ?? '')) {
      const api = /^\/(api\/|graphql)/.test(pathname);
      return api ? json({ error: 'Log in first.' }, 401) : redirect('/login');
    }
    return pathname === '/' && home !== '/' ? redirect(home) : site(request);
  };
}
