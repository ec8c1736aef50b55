import { useEffect } from "preact/hooks";
import { BoardTab } from "./board/BoardTab.tsx";
import { isTyping, openFiles, openText } from "./files.ts";
import { FormulaTab } from "./formula/FormulaTab.tsx";
import { ModelsTab } from "./models/ModelsTab.tsx";
import { PuzzleTab } from "./puzzle/PuzzleTab.tsx";
import { link } from "./state/link.ts";
import type { Tab } from "./state/schema.ts";
import { boards, games, state, tab } from "./state/store.ts";
import { Action, FileButton } from "./ui/controls.tsx";
import { Announcer, Notice, notify } from "./ui/notice.tsx";
import { Piece } from "./ui/Piece.tsx";

const PAGES = {
  board: { title: "Board", Page: BoardTab, timeline: boards },
  formula: { title: "Formula", Page: FormulaTab, timeline: boards },
  puzzle: { title: "Puzzle", Page: PuzzleTab, timeline: games },
  models: { title: "Models", Page: ModelsTab, timeline: null },
};

async function copyLink() {
  const address = link();
  if (!address) {
    notify("This is too large for a link. It stays in this browser tab; hand it out as files.");
    return;
  }
  try {
    await navigator.clipboard.writeText(address);
    notify("The link is copied. It holds all that this tab shows.");
  } catch {
    notify("The browser does not let the page copy. The link is in its address bar.");
  }
}

async function paste() {
  try {
    await openText(await navigator.clipboard.readText());
  } catch {
    notify("The browser does not let the page read the clipboard. Press Ctrl+V, or open a file.");
  }
}

function onKeyDown(event: KeyboardEvent) {
  const [key, { timeline }] = [event.key.toLowerCase(), PAGES[tab.value]];
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping(event)) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? timeline?.redo : timeline?.undo)?.();
}

export function App() {
  const { title, Page } = PAGES[tab.value];
  const theme = state.theme.value;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  useEffect(() => addEventListener("keydown", onKeyDown), []);
  useEffect(() => {
    document.title = `${title} · queenc`;
    document.documentElement.style.colorScheme = theme ?? "";
  }, [title, theme]);
  return (
    <>
      <header>
        <h1>
          <Piece look={{ kind: "queen" }} />
          queenc
        </h1>
        <nav aria-label="Tabs">
          {(Object.keys(PAGES) as Tab[]).map((name) => (
            <button aria-current={name === tab.value ? "page" : undefined} onClick={() => (tab.value = name)}>
              {PAGES[name].title}
            </button>
          ))}
        </nav>
        <div class="row">
          <FileButton label="Open" onFiles={openFiles} />
          <Action onClick={paste}>Paste</Action>
          <Action onClick={copyLink}>Copy link</Action>
          <Action onClick={() => (state.theme.value = isDark ? "light" : "dark")}>{isDark ? "Light" : "Dark"}</Action>
        </div>
      </header>
      <main>
        <Notice />
        <Page />
        <Announcer />
      </main>
    </>
  );
}
