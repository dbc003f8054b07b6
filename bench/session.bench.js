// Records workload W and opens it again, beside the least that any store must do for the same.
import assert from "node:assert/strict";
import { join } from "node:path";
import { bytesIn, compare, job, ROUNDS } from "./measure.js";

const TURNS = 1000;
const EVENTS_PER_TURN = 101;

export default function sessionBenchmark(folder) {
  const runs = { write: [], writeBare: [], open: [], openBare: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const written = job("write", { dir: join(folder, `w${round}`), turns: TURNS });
    runs.write.push(written);
    for (const name of ["writeBare", "open", "openBare"])
      runs[name].push(job(name, { dir: written.dir, id: written.id }));
    assert.equal(runs.open.at(-1).messages, 4 * TURNS);
  }
  const fastest = Math.min(...runs.write.map((run) => run.seconds));
  console.log(
    `${TURNS} turns; at best ${Math.round((TURNS * EVENTS_PER_TURN) / fastest)} of W's events a second`,
  );

  const [small, double, large] = [1, 2, 10].map((times) => {
    const { dir, id } = job("write", {
      dir: join(folder, `c${times}`),
      turns: times * TURNS,
      compactEvery: 50,
    });
    return { dir, id };
  });
  const growth = bytesIn(double.dir) / bytesIn(small.dir);
  console.log(`with compaction and checkpoints, twice the turns take ${growth.toFixed(3)} times the bytes`);

  const resumes = Array.from({ length: ROUNDS }, () => [job("resume", small), job("resume", large)]);
  const [resumeSmall, resumeLarge] = [0, 1].map((side) => resumes.map((pair) => pair[side]));
  return {
    "bare write and sync": compare(runs.writeBare, runs.writeBare),
    "append W": compare(runs.write, runs.writeBare),
    "bare JSON.parse": compare(runs.openBare, runs.openBare),
    "cold open to messages": compare(runs.open, runs.openBare),
    "resume compacted, 1,000 turns": compare(resumeSmall, resumeSmall),
    "resume compacted, 10,000 turns": compare(resumeLarge, resumeSmall),
  };
}
