// What the suite knows of an application.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Servers } from '../support/servers.ts';

/** The one account, in every application. Each exists only on loopback, for one run. */
export const [USER, PASSWORD] = ['zoe', 'sample-password-1'];

export interface Setting {
  /** An empty folder for the application's data. */
  folder: string;
  /** The address by which browsers reach it. */
  origin: string;
  /** The loopback port on which it is to listen. */
  port: number;
  servers: Servers;
}

export interface App {
  /** Starts the application and fills it with data. */
  start(setting: Setting): Promise<void>;
  /** The login's page, and the CSS of its fields and of an element that shows once logged in. */
  login: { path: string; user?: string; password: string; done: string };
}

/** Writes a file and the folders above it. */
export function write(path: string, content: string, modified?: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  if (modified) utimesSync(path, new Date(modified), new Date(modified));
}

/** A client of a JSON API, for filling an application with data. */
export function apiClient(base: string, headers: Record<string, string>) {
  return async <T>(method: string, path: string, body?: object): Promise<T> => {
    const response = await fetch(base + path, {
      method,
      headers: { ...headers, 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  };
}
