// The address: `#v=1&tab=board&board=…&step=…`, where each part is JSON, deflated, in base64url.
import { batch, computed, effect, type Signal } from "@preact/signals";
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import * as v from "valibot";
import { replaceModel } from "../files.ts";
import { notify } from "../ui/notice.tsx";
import { PARTS, type Parts, type Tab, TABS, VERSION } from "./schema.ts";
import { boards, games, state, tab } from "./store.ts";

/** The most bytes of one part, as JSON and deflated. Browsers take addresses of a megabyte or two. */
const UNPACKED = 2_000_000;
const PACKED = 150_000;
/** Stands for a part that is past them, and so is only in the browser's own storage. */
const LEFT_OUT = "large";

type Name = keyof Parts;

function pack(value: unknown): string {
  const json = JSON.stringify(value);
  const bytes = json.length < UNPACKED ? strToU8(json) : undefined;
  const packed = bytes && bytes.length < UNPACKED ? deflateSync(bytes) : undefined;
  if (!packed || packed.length > PACKED) return LEFT_OUT;
  return btoa(strFromU8(packed, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(name: Name, text: string): unknown {
  const packed = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
  return v.parse(PARTS[name], JSON.parse(strFromU8(inflateSync(packed, { out: new Uint8Array(UNPACKED) }))));
}

const packed = new Map((Object.keys(PARTS) as Name[]).map((name) => [name, computed(() => pack(state[name].value))]));

const fragment = computed(() => {
  const parts = TABS[tab.value].map((name) => `${name}=${packed.get(name)?.value ?? ""}`);
  return `#v=${String(VERSION)}&tab=${tab.value}&${parts.join("&")}`;
});

/** The link to what is shown, unless that is too large for one. */
export function link(): string | undefined {
  const isWhole = TABS[tab.value].every((name) => packed.get(name)?.value !== LEFT_OUT);
  return isWhole ? new URL(fragment.value, location.href).href : undefined;
}

/** Takes over all that the address holds or, with a message, none of it. */
function follow() {
  if (!location.hash) return;
  const fields = new URLSearchParams(location.hash.slice(1));
  const changes = new Map<Name, unknown>();
  const step = state.step.value;
  let wanted: Tab;
  try {
    v.parse(v.literal(String(VERSION)), fields.get("v"));
    wanted = v.parse(v.picklist(Object.keys(TABS) as Tab[]), fields.get("tab"));
    for (const name of TABS[wanted]) {
      const text = fields.get(name) ?? "";
      if (text !== packed.get(name)?.value) changes.set(name, text === LEFT_OUT ? undefined : unpack(name, text));
    }
  } catch {
    const isLater = Number(fields.get("v")) > VERSION;
    notify(isLater ? "This link is from a later release of queenc." : "This link is damaged, or was cut short.");
    return;
  }
  batch(() => {
    tab.value = wanted;
    for (const [name, value] of changes) {
      if (value === undefined) notify(`The ${name} of this link was too large for an address. Ask for it as a file.`);
      else if (name === "board") boards.set(value as Parts["board"]);
      else if (name === "game") games.set(value as Parts["game"]);
      else if (name !== "model" && name !== "data") (state[name] as Signal<unknown>).value = value;
    }
    const [model, data] = [changes.get("model"), changes.get("data")] as [Parts["model"]?, Parts["data"]?];
    if (model !== undefined || data) {
      replaceModel({ model: model ?? state.model.value, data: data ?? state.data.value }, state.model.value !== null);
    }
    if (wanted === "board") state.step.value = (changes.get("step") as number | undefined) ?? step;
  });
}

/** Keeps the address and the state in step, from now on. */
export function bindAddress() {
  follow();
  addEventListener("hashchange", () => {
    notify("");
    follow();
  });
  // Safari refuses more than 100 changes in ten seconds.
  let recent: number[] = [];
  effect(() => {
    const address = fragment.value;
    const write = () => {
      recent = [...recent.slice(-59), performance.now()];
      history.replaceState(null, "", address);
    };
    if (recent.length < 60 || performance.now() - (recent[0] ?? 0) > 10_000) {
      write();
      return;
    }
    const timer = setTimeout(write, 300);
    return () => {
      clearTimeout(timer);
    };
  });
}
