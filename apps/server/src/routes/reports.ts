import { auditPatterns, auditRules, PATTERNS, SEVERITIES } from "@turnlog/audit";
import { TOOL_OUTCOMES } from "@turnlog/events";
import { TOOL_KINDS } from "@turnlog/messages";
import { GROUPINGS, TEXT_KINDS } from "@turnlog/query";
import type { Store } from "@turnlog/store";
import { Hono } from "hono";
import * as z from "zod";
import { filter, flag, page, parameters } from "../parameters.ts";
import { treeLevel } from "../session-tree.ts";

/** What the filters can be set to. */
export interface Facets {
  sources: string[];
  projects: string[];
  models: string[];
}

const FACETS = `select 'sources' facet, source value from sessions union select 'projects', cwd from sessions
  union select 'models', model from model_calls order by 1, 2`;

const text = z.string().optional();
const callFilter = {
  ...filter,
  ...page(100),
  tool: text,
  match: text,
  path: text,
  kind: z.enum(TOOL_KINDS).optional(),
  outcome: z.enum([...TOOL_OUTCOMES, "unanswered"]).optional(),
  newestFirst: flag.default(true),
};

/** The reports across sessions. */
export function reportRoutes(store: Store): Hono {
  const routes = new Hono();

  routes.get("/sessions", async (context) => {
    return context.json(
      await store.list(
        parameters(context, { ...filter, ...page(), parent: text, subagents: flag.optional() }),
      ),
    );
  });

  routes.get("/tree", async (context) => {
    const {
      under,
      offset,
      limit = 0,
      ...options
    } = parameters(context, { ...filter, ...page(50), under: text });
    return context.json(treeLevel(await store.list(options), { under, offset, limit }));
  });

  routes.get("/search", async (context) => {
    const { q, ...options } = parameters(context, {
      q: z.string(),
      kind: z.enum(TEXT_KINDS).optional(),
      ...filter,
      ...page(50),
    });
    return context.json(await store.search(q, options));
  });

  routes.get("/stats", async (context) => {
    return context.json(
      await store.stats(parameters(context, { by: z.enum(GROUPINGS).optional(), tz: text, ...filter })),
    );
  });

  routes.get("/facets", async (context) => {
    const facets: Facets = { sources: [], projects: [], models: [] };
    for (const { facet, value } of await store.sql<{ facet: keyof Facets; value: string | null }>(FACETS)) {
      if (value !== null) facets[facet].push(value);
    }
    return context.json(facets);
  });

  routes.get("/calls", async (context) =>
    context.json(await store.toolCalls(parameters(context, callFilter))),
  );

  routes.get("/findings", async (context) => {
    const options = parameters(context, {
      ...callFilter,
      rule: text,
      severity: z.enum(SEVERITIES).optional(),
    });
    return context.json(await auditRules(store, options));
  });

  routes.get("/patterns", async (context) => {
    return context.json(
      await auditPatterns(
        store,
        parameters(context, { ...filter, ...page(20), pattern: z.enum(PATTERNS).optional() }),
      ),
    );
  });

  routes.get("/secrets", async (context) => {
    const {
      offset,
      limit = Number.POSITIVE_INFINITY,
      ...options
    } = parameters(context, { ...filter, ...page() });
    return context.json((await store.secrets(options)).slice(offset, offset + limit));
  });

  return routes;
}
