import { useEffect, useState } from "preact/hooks";

export type Parameters = Record<string, string | number | boolean | null | undefined>;

/** The token moves out of the address, so that a link can be shared. Storage is per port, and serves new tabs too. */
function takeToken(): string {
  const url = new URL(location.href);
  const given = url.searchParams.get("token");
  if (given) {
    localStorage.setItem("token", given);
    url.searchParams.delete("token");
    history.replaceState(null, "", url);
  }
  return localStorage.getItem("token") ?? "";
}

const token = takeToken();

export class ApiError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** A path with its query. Parameters with no value are left out. */
export function withQuery(path: string, parameters: Parameters = {}): string {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}?${query}` : path;
}

/** `path` is below `/api`. */
export async function request(
  path: string,
  parameters?: Parameters,
  signal?: AbortSignal,
): Promise<Response> {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(withQuery(`/api${path}`, parameters), { headers, signal }).catch((error) => {
    throw signal?.aborted
      ? error
      : new ApiError("The server does not answer. Is `turnlog serve` still running?", 0);
  });
  if (response.ok) return response;
  if (response.status === 401)
    throw new ApiError("Open the address that `turnlog serve` printed: it carries the token.", 401);
  throw new ApiError((await response.json().catch(() => ({}))).error ?? response.statusText, response.status);
}

export async function get<Data>(path: string, parameters?: Parameters, signal?: AbortSignal): Promise<Data> {
  return (await request(path, parameters, signal)).json();
}

/** Saves what a route gives as a file. A plain link could not carry the token. */
export async function download(path: string, parameters: Parameters, signal?: AbortSignal): Promise<void> {
  const response = await request(path, parameters, signal);
  const link = document.createElement("a");
  link.download =
    /filename="(.*)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "download";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  URL.revokeObjectURL(link.href);
}

export interface Loaded<Data> {
  /** The last answer stays while the next is on its way, so that a page does not flicker. */
  data?: Data;
  error?: Error;
  isLoading: boolean;
}

/** Loads a route, and again whenever the parameters or `version` change. With no path, it loads nothing. */
export function useApi<Data>(
  path: string | undefined,
  parameters?: Parameters,
  version?: unknown,
): Loaded<Data> {
  const address = path && withQuery(path, parameters);
  const [answer, setAnswer] = useState<{ address?: string; data?: Data; error?: Error }>({});

  useEffect(() => {
    if (address === undefined) return;
    const superseded = new AbortController();
    get<Data>(address, {}, superseded.signal).then(
      (data) => setAnswer({ address, data }),
      (error) => superseded.signal.aborted || setAnswer({ address, error }),
    );
    return () => superseded.abort();
  }, [address, version]);

  return address === undefined ? { isLoading: false } : { ...answer, isLoading: answer.address !== address };
}
