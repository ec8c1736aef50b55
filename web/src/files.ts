// Takes a pasted, dropped or chosen file to where it belongs. The library reads it.
import type { Contents, Reading, Role } from "../pkg/queenc_web.js";
import { ask } from "./engine/pool.ts";
import { LARGEST_BOARD, type Parts, type Tab } from "./state/schema.ts";
import { boards, games, setModel, state, tab } from "./state/store.ts";
import { notify, type Offer } from "./ui/notice.tsx";
import { number, sentence } from "./ui/words.ts";

const LARGEST_FILE = 64 << 20;

/** What a file is on each tab, unless it is plainly a model or a formula. */
const ROLES: Record<Tab, Role> = { board: "board", formula: "answer", puzzle: "regions", models: "data" };

const OTHER_ROLES: [Role, string][] = [
  ["board", "Read as a board"],
  ["pins", "Add as pins"],
  ["blocked", "Add as blocked squares"],
  ["regions", "Read as a puzzle of regions"],
  ["answer", "Read as a solver’s answer"],
  ["model", "Read as a model"],
  ["data", "Read as a model’s data"],
];

type Settings = Omit<Reading, "position">;

const SETTINGS: Record<string, [string, Partial<Settings>][]> = {
  fromZero: [["Count from 0", { fromZero: true }]],
  byColumn: [["Read by column", { byColumn: true }]],
  xMeans: [
    ["X is a queen", { xMeans: "queen" }],
    ["X is blocked", { xMeans: "blocked" }],
  ],
};

export async function openFiles(files: File[], role = ROLES[tab.value]) {
  // A model goes first, so that what comes with it is its data.
  const isModel = ({ name }: File) => /\.qc$/i.test(name);
  const models = files.filter(isModel);
  for (const file of [...models, ...files.filter((file) => !isModel(file))]) {
    const name = file.name.replace(/\.gz$/i, "");
    const settings = { name, role: models.length ? "data" : role, fromZero: false, byColumn: false, xMeans: null };
    try {
      await open(await bytesOf(file, name !== file.name), settings);
    } catch (cause) {
      notify(`${file.name} cannot be read: ${cause instanceof Error ? cause.message : String(cause)}`);
    }
  }
}

async function bytesOf(file: File, isPacked: boolean): Promise<Uint8Array> {
  const tooLarge = new Error(`the page takes files of up to ${LARGEST_FILE >> 20} MiB.`);
  const reader = (isPacked ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    if (Math.max(file.size, (size += next.value.length)) > LARGEST_FILE) throw tooLarge;
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

async function open(bytes: Uint8Array, settings: Settings) {
  const position = state.board.value;
  const { reply, failure } = await ask("read", { ...settings, position }, bytes);
  const again = ([label, change]: [string, Partial<Settings>]): Offer => [
    label,
    () => void open(bytes, { ...settings, ...change }),
  ];
  if (reply?.kind === "board" && position !== state.board.value) {
    notify(`The board changed while ${settings.name} was read.`, [again(["Open it now", {}])]);
  } else if (reply) {
    await take(reply, settings.name);
  } else if (failure) {
    const others = OTHER_ROLES.filter(([role]) => role !== settings.role);
    const mends =
      SETTINGS[failure.setting ?? ""] ?? others.map(([role, label]): [string, Partial<Settings>] => [label, { role }]);
    notify(failure.message, mends.map(again));
  }
}

async function take(contents: Contents, name: string) {
  notify("notes" in contents ? contents.notes.map(sentence).join("\n") : "");
  switch (contents.kind) {
    case "board":
      if (contents.position.n > LARGEST_BOARD) {
        notify(`The page takes boards of up to ${number(LARGEST_BOARD)}; the command line can solve ${name}.`);
        return;
      }
      boards.set(contents.position);
      if (tab.value !== "formula") tab.value = "board";
      break;
    case "puzzle":
      games.set({ riddle: contents.riddle, queens: [], crossed: [] });
      tab.value = "puzzle";
      break;
    case "answer":
      state.answer.value = contents.text;
      reveal("round-trip");
      break;
    case "formula":
      if (tab.value === "models") return take({ ...contents, kind: "model" }, name.replace(/(\.cnf)?$/i, ".cnf"));
      state.cnf.value = { name, text: contents.text, numbering: null };
      reveal("marking");
      break;
    case "model":
      replaceModel(
        { model: { name, source: contents.text, values: "", solver: "auto" }, data: [] },
        state.model.value !== null,
      );
      tab.value = "models";
      break;
    case "data": {
      // A file gives the parameter of its own name, or the only one. Else it must name those that it gives.
      const known = (await ask("parameters", state.model.value?.source ?? "")).reply ?? [];
      const stem = name.replace(/\.\w+$/, "").toLowerCase();
      const parameter = known.find((each) => known.length === 1 || each.toLowerCase() === stem) ?? "";
      const others = state.data.value.filter((file) => file.name !== name || name === PASTED);
      setModel({ data: [...others, { name, text: contents.text, parameter }] });
      tab.value = "models";
    }
  }
}

function reveal(heading: string) {
  tab.value = "formula";
  requestAnimationFrame(() => document.getElementById(heading)?.scrollIntoView());
}

/** With an offer to go back, if what is replaced `isOwn` work. */
export function replaceModel(next: Pick<Parts, "model" | "data">, isOwn: boolean) {
  const earlier = { model: state.model.value, data: state.data.value };
  setModel(next);
  if (isOwn)
    notify(`This replaced ${earlier.model?.name ?? "the model"} and its data.`, [
      ["Bring them back", () => setModel(earlier)],
    ]);
}

const PASTED = "pasted text";

export const isTyping = ({ target }: Event) =>
  target instanceof Element && target.closest("textarea, input[type=text], input[type=number], .cm-editor") !== null;

export const openText = (text: string) => openFiles([new File([text], PASTED)]);

export function acceptFiles() {
  const accept = (event: Event, data: DataTransfer | null) => {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain")];
    // A spreadsheet's cells come as text and as an image.
    const isText = !!text && files.every(({ type }) => type.startsWith("image/"));
    if (isText ? isTyping(event) : files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void (isText ? openText(text) : openFiles(files));
  };
  addEventListener("paste", (event) => accept(event, event.clipboardData), { capture: true });
  addEventListener("drop", (event) => accept(event, event.dataTransfer), { capture: true });
  addEventListener("dragover", (event) => event.preventDefault());
}
