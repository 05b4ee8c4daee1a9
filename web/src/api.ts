import { secret } from "./secret";

/** The hub said no, or with a status of 0 said nothing. Its message is a sentence. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    cause: string,
  ) {
    super(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}.`);
  }
}

const WAITS_MS = 20_000;

export async function ask<T = void>(method: string, path: string, body?: object): Promise<T> {
  const key = secret();
  const isUpload = body instanceof Blob;
  const request: RequestInit = {
    method,
    headers: key === null ? {} : { authorization: `Bearer ${key}` },
    body: isUpload ? body : body && JSON.stringify(body),
    signal: isUpload ? null : AbortSignal.timeout(WAITS_MS),
  };
  const reply = await fetch(`/api/${path}`, request).catch(() => {
    throw new Refusal(0, "the hub is not answering; its host may have left");
  });
  const json: unknown = await reply.json().catch(() => undefined);
  if (!reply.ok) {
    const cause = (json as { error?: string } | undefined)?.error;
    throw new Refusal(reply.status, cause ?? `the hub answered ${reply.status}`);
  }
  return json as T;
}

export function get<T>(path: string): Promise<T> {
  return ask<T>("GET", path);
}

/** For a link or a picture, which can send no header. */
export function keyed(path: string, key: string | null): string {
  return key === null ? path : `${path}?key=${key}`;
}

export function explain(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
