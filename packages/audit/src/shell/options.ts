/** A program's arguments, read as getopt would: `-rf`, `-mtext`, `--name=value`, `--` and abbreviations. */
export class Options {
  readonly operands: string[] = [];
  /** How many operands stand before `--`, if there is one. */
  readonly dashesAt: number | undefined;
  readonly #given: [name: string, value?: string][] = [];

  /** `valued` lists the options that take a value. With `leading`, the first operand ends the options. */
  constructor(args: string[], valued = "", { leading = false } = {}) {
    const names = valued.split(" ");
    let at = 0;
    for (; at < args.length; at++) {
      const arg = args[at] ?? "";
      if (arg === "--") {
        this.dashesAt = this.operands.length;
        at++;
        break;
      }

      if (arg.startsWith("--")) {
        const equals = arg.indexOf("=");
        if (equals > 0) this.#given.push([arg.slice(0, equals), arg.slice(equals + 1)]);
        else this.#given.push([arg, names.some((name) => spells(arg, name)) ? args[++at] : undefined]);
      } else if (arg.startsWith("-") && arg.length > 1) {
        for (let letter = 1; letter < arg.length; letter++) {
          const name = `-${arg[letter]}`;
          const takesValue = names.includes(name);
          this.#given.push([name, takesValue ? arg.slice(letter + 1) || args[++at] : undefined]);
          if (takesValue) break;
        }
      } else if (leading) {
        break;
      } else {
        this.operands.push(arg);
      }
    }
    this.operands = this.operands.concat(args.slice(at));
  }

  /** Whether any of these options, separated by spaces, is given. */
  has(options: string): boolean {
    return this.#find(options).length > 0;
  }

  values(options: string): string[] {
    return this.#find(options).flatMap(([, value]) => value ?? []);
  }

  #find(options: string): [string, string?][] {
    const names = options.split(" ");
    return this.#given.filter(([given]) => names.some((name) => spells(given, name)));
  }
}

function spells(given: string, name: string): boolean {
  return given.startsWith("--") ? name.startsWith(given) : given === name;
}
