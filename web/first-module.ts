// Copies a WebAssembly module without the code that a plain board does not need: `tsx first-module.ts IN OUT`.
// The library picks its methods at run time, so the linker must keep them all. Here such a function becomes a trap,
// and wasm-bindgen then drops all that only it called. A job that meets a trap waits for the whole module.
import { readFileSync, writeFileSync } from "node:fs";

const LATER = [
  /^(microlp|good_lp|varisat|queenc_lcg|queenc_simplex|rustsat|annotate_snippets|toml\w*|winnow|encoding_rs|csv)::/,
  /^queenc::(read|syntax|lang|flatzinc|built|engine|format|marking|generate|simplify|lower|encode)::/,
  /^queenc::(search::(moves|tabu)|solve::neighbourhoods|backend::answer|model::(global|decompose)|present::(drawing|table))::/,
  /^queenc_web::(model|formula|puzzle|files)::/,
];

/** Near enough: the path in a mangled name, or for a method of a trait, that of its type. */
const path = (symbol: string) => symbol.replace(/^_ZN\d+(_\$LT\$)?/, "").replace(/\d+|\.\./g, "::");

const [IMPORTS, CODE, FUNCTION_NAMES] = [2, 10, 1];
/** No locals, `unreachable`, `end`. */
const TRAP = Buffer.from([0, 0x00, 0x0b]);

/** Reads the format's numbers, which are in LEB128, and its byte strings. */
class Reader {
  constructor(public rest: Buffer) {}

  number(): number {
    const digits = this.take(1 + this.rest.findIndex((byte) => byte < 128));
    return digits.reduceRight((number, digit) => number * 128 + (digit & 127), 0);
  }

  take(length = this.number()): Buffer {
    const taken = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(length);
    return taken;
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.number() }, item);
  }

  sections(): [id: number, contents: Buffer][] {
    const sections: [number, Buffer][] = [];
    while (this.rest.length > 0) sections.push([this.number(), this.take()]);
    return sections;
  }
}

const digits = (number: number): number[] => (number < 128 ? [number] : [(number & 127) | 128, ...digits(number >> 7)]);
const counted = (count: number, items: Buffer[]) => Buffer.concat([Buffer.from(digits(count)), ...items]);
const sized = (bytes: Buffer) => counted(bytes.length, [bytes]);

function section(sections: [number, Buffer][], wanted: number): Reader {
  const [, contents] = sections.find(([id]) => id === wanted) ?? [];
  if (!contents) throw new Error(`the module has no section ${wanted}`);
  return new Reader(contents);
}

const [input = "", output = ""] = process.argv.slice(2);
const bytes = readFileSync(input);
const sections = new Reader(bytes.subarray(8)).sections();

const [custom = new ArrayBuffer(0)] = WebAssembly.Module.customSections(new WebAssembly.Module(bytes), "name");
const table = section(new Reader(Buffer.from(custom)).sections(), FUNCTION_NAMES);
const names = new Map(table.list(() => [table.number(), table.take().toString()] as const));

// Imported functions are numbered first, and nothing else is imported.
const [first, code] = [section(sections, IMPORTS).number(), section(sections, CODE)];
const isLater = (index: number) => LATER.some((pattern) => pattern.test(path(names.get(first + index) ?? "")));
const bodies = code.list(() => code.take()).map((body, index) => sized(isLater(index) ? TRAP : body));

const written = sections.map(([id, contents]) =>
  counted(id, [sized(id === CODE ? counted(bodies.length, bodies) : contents)]),
);
writeFileSync(output, Buffer.concat([bytes.subarray(0, 8), ...written]));
