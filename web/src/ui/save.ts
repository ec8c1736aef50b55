import type { Status } from "../engine/pool.ts";
import { notify } from "./notice.tsx";
import { sentence } from "./words.ts";

export function save(name: string, contents: Blob | string) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** Saves what a job drew, or says why it did not. */
export function savePicture(name: string, { reply, failure }: Status<"picture" | "snapshot">) {
  if (failure) notify(sentence(failure.message));
  else if (reply) save(`${name}.svg`, reply);
}
