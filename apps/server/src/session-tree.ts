import type { SessionSummary } from "@turnlog/store";

export interface TreeLevel {
  sessions: (SessionSummary & { children: number })[];
  /** The sessions at this level, on all pages. */
  total: number;
  /** The subagents whose parent is absent or filtered out. They are listed under `detached`. */
  detached: number;
}

/** One page of the sessions directly under another, or at the top. `sessions` come with the latest first. */
export function treeLevel(
  sessions: SessionSummary[],
  { under = "top", offset, limit }: { under?: string; offset: number; limit: number },
): TreeLevel {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const levels = new Map<string, SessionSummary[]>();
  const placed = new Set<SessionSummary>();

  // A session places its ancestors too, so that a family stands where its latest member would.
  for (const latest of sessions) {
    const line = new Set<SessionSummary>();
    for (let session: SessionSummary | undefined = latest; session && !placed.has(session); ) {
      placed.add(session);
      line.add(session);
      const named = byId.get(session.parent_id ?? "");
      // Logs that name each other as parents must still be reachable.
      const parent: SessionSummary | undefined = named && !line.has(named) ? named : undefined;
      const key = parent?.id ?? (session.relation === "subagent" ? "detached" : "top");
      const level = levels.get(key) ?? [];
      levels.set(key, level);
      level.push(session);
      session = parent;
    }
  }

  const size = (key: string): number => levels.get(key)?.length ?? 0;
  const page = levels.get(under)?.slice(offset, offset + limit) ?? [];
  return {
    sessions: page.map((session) => ({ ...session, children: size(session.id) })),
    total: size(under),
    detached: size("detached"),
  };
}
