import type { Fingerprint, NewEvent } from "@turnlog/events";
import { escapedRanges, unescaped } from "./escapes.ts";
import { KnownValues, SHORTEST_VALUE } from "./known-values.ts";
import { maskEvent, maskJson } from "./mask-event.ts";
import { loadRules } from "./rules.ts";
import { type Finder, MARKER, type Span } from "./span.ts";

/** JSON in a string in JSON in a string: how many layers of escapes are looked through. */
const ESCAPE_LAYERS = 3;

let loadedRules: Promise<Finder> | undefined;

/** A masker that knows the rules, and the values behind `fingerprints`. */
export async function loadMasker(fingerprints: Fingerprint[] = []): Promise<Masker> {
  loadedRules ??= loadRules();
  const masker = new Masker(await loadedRules);
  masker.known.addFingerprints(fingerprints);
  return masker;
}

/** Finds and masks secrets. It remembers each that a rule found, and from then on finds it in any company. */
export class Masker {
  readonly known = new KnownValues();
  readonly #rules: Finder;

  constructor(rules: Finder) {
    this.#rules = rules;
  }

  readonly find: Finder = (text) => findIn(text, this.#learn, ESCAPE_LAYERS);

  /** Finds the known values, and applies no rule. */
  readonly findKnown: Finder = (text) => findIn(text, (layer) => this.known.find(layer), ESCAPE_LAYERS);

  /** A text, or any JSON value with its keys. What holds no secret is returned itself. */
  mask<Value>(value: Value): Value {
    return maskJson(value, this.find);
  }

  /** One event alone. A secret that is split over several chunks needs a `MaskingQueue`. */
  maskEvent<Event extends NewEvent>(event: Event): Event {
    return maskEvent(event, this.find);
  }

  readonly #learn: Finder = (text) => {
    const found = outsideMarkers(text, this.#rules(text));
    for (const { value, kind } of found) this.known.add(value, kind);
    return found.concat(this.known.find(text));
  };
}

function findIn(text: string, find: Finder, layers: number): Span[] {
  if (text.length < SHORTEST_VALUE) return [];
  const inner = layers > 0 && text.includes("\\") ? unescaped(text) : text;
  const deeper = inner.length < text.length ? escapedRanges(text, findIn(inner, find, layers - 1)) : [];
  return deeper.concat(outsideMarkers(text, find(text))).sort((one, other) => one.start - other.start);
}

/** Masking what is masked already changes nothing. */
function outsideMarkers(text: string, spans: Span[]): Span[] {
  return spans.filter(({ start, end }) => {
    const from = Math.max(0, start - 40);
    const markers = [...text.slice(from, start + 40).matchAll(MARKER)];
    return !markers.some(
      ({ index, 0: marker }) => from + index <= start && end <= from + index + marker.length,
    );
  });
}
