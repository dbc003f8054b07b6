import { unzipSync, zipSync } from "fflate";

/** An object that throws when it is made a string or a number. */
const UNPRINTABLE = '{"toString":null,"valueOf":null,"length":1e9}';
const DEEP = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;

/** As JSON text, since some cannot be written from a value. */
const ODD_VALUES = [
  ...["null", "true", "0", "-1", "0.5", "1e15", "1e999", "[]", "{}", "[null]", "[[]]", "[{}]"],
  ...['""', '"__proto__"', '"constructor"', '"\\ud800\\u0000"', '"+275760-09-13T00:00:00Z"'],
  UNPRINTABLE,
  `"${"long ".repeat(20_000)}"`,
  DEEP,
];
const HOLE = "the odd value goes here";

const linesOf = (bytes) => bytes.toString("latin1").split(/(?<=\n)/);
const fromLines = (lines) => Buffer.from(lines.join(""), "latin1");

function* placesIn(value) {
  if (typeof value !== "object" || value === null) return;
  for (const key of Object.keys(value)) {
    yield [value, key];
    yield* placesIn(value[key]);
  }
}

/** Removes a field, or gives it an odd value or another field's. Bytes that are no JSON get a flipped bit. */
function changeField(bytes, dice) {
  const lines = linesOf(bytes);
  const at = dice.below(lines.length);
  try {
    const record = JSON.parse(lines[at]);
    const places = [...placesIn(record)];
    const [[owner, key], [other, otherKey]] = [dice.pick(places), dice.pick(places)];
    owner[key] = dice.pick([HOLE, HOLE, HOLE, undefined, structuredClone(other[otherKey])]);
    const line = JSON.stringify(record).replace(`"${HOLE}"`, dice.pick(ODD_VALUES));
    return fromLines(lines.with(at, `${line}\n`));
  } catch {
    return flipBit(bytes, dice);
  }
}

/** The input once for each field of its JSON lines, with an unprintable object there. Chance finds few of these. */
export function* withEachFieldOdd(bytes) {
  const lines = linesOf(bytes);
  for (const [at, line] of lines.entries()) {
    const record = JSON.parse(line);
    for (const [owner, key] of placesIn(record)) {
      const original = owner[key];
      owner[key] = JSON.parse(UNPRINTABLE);
      yield fromLines(lines.with(at, `${JSON.stringify(record)}\n`));
      owner[key] = original;
    }
  }
}

function flipBit(bytes, dice) {
  const copy = Buffer.from(bytes);
  copy[dice.below(copy.length)] ^= 1 << dice.below(8);
  return copy;
}

function moveLines(bytes, dice) {
  const lines = linesOf(bytes);
  const copies = dice.pick([[], [dice.pick(lines)]]);
  return fromLines(lines.toSpliced(dice.below(lines.length), dice.below(2), ...copies));
}

function splice(bytes, dice) {
  const rest = dice.pick([[], [bytes.subarray(dice.below(bytes.length))], [Buffer.alloc(4, 0xff), bytes]]);
  return Buffer.concat([bytes.subarray(0, dice.below(bytes.length)), ...rest]);
}

/** The input with one to three changes. Half the time, those of a zip go into a file inside it. */
export function mutate(bytes, dice) {
  if (bytes.toString("latin1", 0, 2) === "PK" && dice.below(2) === 0) {
    const files = unzipSync(bytes);
    const name = dice.pick(Object.keys(files));
    return zipSync({ ...files, [name]: mutate(Buffer.from(files[name]), dice) });
  }

  let mutant = bytes;
  for (let count = dice.below(3); count >= 0; count--) {
    mutant = dice.pick([changeField, changeField, changeField, changeField, flipBit, moveLines, splice])(
      mutant,
      dice,
    );
  }
  return mutant;
}
