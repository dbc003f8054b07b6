import { useEffect, useState } from "preact/hooks";
import { type Parameters, withQuery } from "./api.ts";

export interface Route {
  path: string;
  query: Record<string, string | undefined>;
}

function currentRoute(): Route {
  return { path: location.pathname, query: Object.fromEntries(new URLSearchParams(location.search)) };
}

/** All state worth keeping is in the address. */
export function useRoute(): Route {
  const [, setAddress] = useState(location.href);
  useEffect(() => {
    const update = (): void => setAddress(location.href);
    addEventListener("popstate", update);
    update();
    return () => removeEventListener("popstate", update);
  }, []);
  return currentRoute();
}

export function navigate(address: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Changes some parameters of the address. By default that adds no step to the history. */
export function setQuery(changes: Parameters, { replace = true } = {}): void {
  const { path, query } = currentRoute();
  navigate(withQuery(path, { ...query, ...changes }), { replace });
}

/** The address of a session, or of one of its events. */
export function sessionAddress(id: string, seq?: number | null): string {
  return withQuery(`/sessions/${encodeURIComponent(id)}`, { seq });
}

/** Follows plain clicks on the viewer's own links without loading the page again. */
export function interceptLinks(): void {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const isPlain = event.button === 0 && !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (!link?.getAttribute("href")?.startsWith("/") || link.origin !== location.origin || link.target)
      return;
    if (!isPlain || event.defaultPrevented) return;
    event.preventDefault();
    navigate(link.href);
  });
}
