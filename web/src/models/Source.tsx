import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../../pkg/queenc_web.js";
import { first } from "../engine/module.ts";
import type { Editor } from "./editor.ts";

// Fetched unasked, once the first board can be shown, so that the page needs no network later.
const chunk = Promise.allSettled([first]).then(() => import("./editor.ts"));

interface Props {
  source: string;
  failure: Failure | undefined;
  onEdit: (source: string) => void;
  onRun: () => void;
}

export function Source(props: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [editor, setEditor] = useState<Editor | null>();
  useEffect(() => {
    const made = chunk.then(({ Editor }) => {
      const onEdit = (source: string) => latest.current.onEdit(source);
      return parent.current && new Editor(parent.current, latest.current.source, onEdit, () => latest.current.onRun());
    });
    made.then(setEditor, () => setEditor(null));
    return () => void made.then((editor) => editor?.destroy());
  }, []);
  useLayoutEffect(() => editor?.show(props.source), [editor, props.source]);
  useLayoutEffect(() => editor?.underline(props.failure), [editor, props.failure]);
  return (
    <div class="editor" ref={parent}>
      {editor === null && <p class="trouble">The editor could not be loaded. Reload the page.</p>}
    </div>
  );
}
