import { useEffect } from "preact/hooks";

/** Names the tab for as long as the page is shown. */
export function useTitle(title: string | null | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · turnlog` : "turnlog";
    return () => {
      document.title = "turnlog";
    };
  }, [title]);
}
