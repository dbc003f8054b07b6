import { createCipheriv, hash } from "node:crypto";

const COMMON =
  `the const to return a if of import is and function in for value test file from error this export with
  type that result name not string await data it config build list path new index user request`.split(/\s+/);
const SYLLABLES = "ba cor den el fi gra hu ix jo ker lum mo nes op pra quo ri sta tu ver wen xa yo zed".split(
  " ",
);
const FOREIGN = ["缓存失效", "测试通过", "größe", "→", "✅"];
const VOCABULARY = 30_000;
const POOL_BYTES = 64 * 1024;

/** Seeded numbers and text. Words are skewed as in real text, which matters to compression and to search. */
export class RandomText {
  #cipher;
  #pool = Buffer.alloc(0);
  #at = 0;
  #words;

  constructor(seed) {
    this.#cipher = createCipheriv("aes-256-ctr", hash("sha256", String(seed), "buffer"), Buffer.alloc(16));
    const coin = () => this.many(this.between(2, 4), () => this.pick(SYLLABLES)).join("");
    this.#words = [...COMMON, ...this.many(VOCABULARY, coin)];
  }

  bytes(length) {
    return this.#cipher.update(Buffer.alloc(length));
  }

  /** Above 0 and below 1. */
  fraction() {
    if (this.#at === this.#pool.length) {
      this.#pool = this.bytes(POOL_BYTES);
      this.#at = 0;
    }
    this.#at += 4;
    return (this.#pool.readUInt32LE(this.#at - 4) + 0.5) / 2 ** 32;
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** Log-normal: most are near the median, and a few are far larger. */
  size(median, sigma = 1) {
    const normal = Math.sqrt(-2 * Math.log(this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
    return Math.ceil(median * Math.exp(sigma * Math.min(normal, 3)));
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  many(count, make) {
    return Array.from({ length: count }, make);
  }

  id(prefix) {
    return prefix + this.bytes(18).toString("base64url");
  }

  uuid() {
    return this.bytes(16)
      .toString("hex")
      .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }

  word() {
    return this.#words[Math.floor(this.#words.length ** (this.fraction() ** 1.5)) - 1];
  }

  prose(length) {
    return this.#fill(length, () => {
      const words = this.many(this.between(4, 16), () =>
        this.chance(0.005) ? this.pick(FOREIGN) : this.word(),
      );
      return `${words.join(" ")}.${this.chance(0.3) ? "\n\n" : " "}`;
    });
  }

  code(length) {
    return this.#fill(length, () => {
      const indent = "  ".repeat(this.between(0, 4));
      if (this.chance(0.25)) return `${indent}}\n`;
      if (this.chance(0.3)) return `${indent}if (${this.word()}.length > ${this.between(0, 99)}) {\n`;
      return `${indent}const ${this.word()} = await ${this.word()}.${this.word()}("${this.word()}", options);\n`;
    });
  }

  #fill(length, next) {
    let text = "";
    while (text.length < length) text += next();
    return text;
  }
}
