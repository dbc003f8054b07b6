import { useEffect, useState } from "preact/hooks";
import { request } from "../shell/api.ts";
import { apiPath } from "./row.tsx";

const BATCH_MS = 250;
const RETRY_MS = 1000;

export function pause(ms: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, ms));
}

/** The newest seq that has arrived after `known`, or 0. It reconnects from the last seq that it saw. */
export function useLive(id: string, known: number | undefined): { newest: number; isLost: boolean } {
  const [newest, setNewest] = useState(0);
  const [isLost, setLost] = useState(false);

  useEffect(() => {
    if (known === undefined) return;
    let last = known;
    let isOver = false;
    let connection = new AbortController();

    async function listen(): Promise<void> {
      connection = new AbortController();
      const response = await request(apiPath(id, "/live"), { after: last }, connection.signal);
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      setLost(false);

      let unfinished = "";
      for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
        const lines = (unfinished + piece.value).split("\n");
        unfinished = lines.pop() ?? "";
        last = Number(lines.findLast((line) => line.startsWith("id:"))?.slice("id:".length) ?? last);
      }
    }

    async function follow(): Promise<void> {
      while (!isOver) {
        if (!document.hidden) await listen().catch(() => setLost(!connection.signal.aborted));
        await pause(RETRY_MS);
      }
    }

    follow();
    const batches = setInterval(() => {
      // A browser allows a server six connections, so a tab that nobody sees gives up its own.
      if (document.hidden) connection.abort();
      if (last > known) setNewest(last);
    }, BATCH_MS);

    return () => {
      isOver = true;
      connection.abort();
      clearInterval(batches);
    };
  }, [id, known === undefined]);

  return { newest, isLost };
}
