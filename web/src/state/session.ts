// Keeps every part of the state across a reload, whatever its size. The values are in IndexedDB, and each browser tab
// has its own list of them in sessionStorage. A value is written once, since a duplicated tab shares that list.
import { effect, type Signal } from "@preact/signals";
import { createStore, del, delMany, get, keys, set } from "idb-keyval";
import { notify } from "../ui/notice.tsx";
import { VERSION } from "./schema.ts";
import { state } from "./store.ts";

const KEPT_MILLISECONDS = 30 * 24 * 3600 * 1000;

const store = createStore("queenc", "parts");
const parts = Object.entries<Signal<unknown>>(state).map(([name, part]) => ({
  slot: `queenc ${String(VERSION)} ${location.pathname} ${name}`,
  part,
}));

function complain() {
  notify("The browser does not let the page store your work, so a reload keeps only what the address holds.");
}

function keep(slot: string, part: Signal<unknown>) {
  // What was restored is written anew, since the tab that this one was duplicated from deletes its own.
  let saved = sessionStorage.getItem(slot) ? undefined : part.peek();
  let own: string | undefined;
  let queue = Promise.resolve();
  const save = async () => {
    if (part.peek() === saved) return;
    saved = part.peek();
    const [earlier, key] = [own, `${String(Date.now())} ${String(Math.random())}`];
    await set(key, saved, store);
    sessionStorage.setItem(slot, (own = key));
    if (earlier) await del(earlier, store);
  };
  effect(() => {
    if (part.value !== saved) queue = queue.then(save).catch(complain);
  });
}

/** Restores this browser tab's state, and saves it from now on. */
export async function bindSession() {
  try {
    const used = parts.map(({ slot }) => sessionStorage.getItem(slot));
    const values = await Promise.all(used.map(async (key) => (key ? get<unknown>(key, store) : undefined)));
    parts.forEach(({ slot, part }, at) => {
      if (values[at] !== undefined) part.value = values[at];
      keep(slot, part);
    });
    const isStale = (key: string) => parseInt(key) < Date.now() - KEPT_MILLISECONDS && !used.includes(key);
    keys<string>(store)
      .then((all) => delMany(all.filter(isStale), store))
      .catch(complain);
  } catch {
    complain();
  }
}
