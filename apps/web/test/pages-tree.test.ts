import fc from "fast-check";
import { expect, test } from "vitest";
import { treeLevel } from "../../server/src/session-tree.ts";

test("every session is reached once, whatever its parent, even in a circle", () => {
  const link = fc.record({ parent: fc.nat(15), relation: fc.constantFrom("fork", "subagent", null) });
  const property = fc.property(fc.array(link, { maxLength: 12 }), (links) => {
    const sessions = links.map(({ parent, relation }, at) => ({
      id: `s${at}`,
      relation,
      parent_id: relation && `s${parent}`,
    }));
    const below = (under) =>
      treeLevel(sessions, { under, offset: 0, limit: 50 }).sessions.flatMap(({ id, children }) => [
        id,
        ...(children > 0 ? below(id) : []),
      ]);

    expect([...below("top"), ...below("detached")].sort()).toEqual(sessions.map(({ id }) => id).sort());
  });
  fc.assert(property, { seed: 1 });
});
