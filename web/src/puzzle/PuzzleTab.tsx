import { useEffect, useState } from "preact/hooks";
import type { Game, Hint, Order, Square } from "../../pkg/queenc_web.js";
import { toggled } from "../board/position.ts";
import { ask } from "../engine/pool.ts";
import { useJob } from "../engine/useJob.ts";
import { games, state } from "../state/store.ts";
import { Action, Busy, Check, Choice, NumberField, Reason, Trouble, UndoRedo, Verdict } from "../ui/controls.tsx";
import { among, Grid, type Press } from "../ui/Grid.tsx";
import { useAnnouncement } from "../ui/notice.tsx";
import type { Kind, Look } from "../ui/Piece.tsx";
import { savePicture } from "../ui/save.ts";
import { listed, named } from "../ui/words.ts";

const VERBS = { place: "Put a queen on", cross: "Cross out", clear: "Clear" };

export function PuzzleTab() {
  const game = state.game.value;
  return game ? (
    <Play game={game} />
  ) : (
    <section class="panel stack">
      <Maker isNeeded />
    </section>
  );
}

function Maker({ isNeeded = false }) {
  const riddle = state.game.peek()?.riddle;
  const [n, setSize] = useState(riddle?.n ?? 7);
  const [regions, setRegions] = useState(riddle?.regions !== null);
  const fresh = (): Order => ({ n, regions, seed: Math.floor(Math.random() * 2 ** 32) });
  const [order, place] = useState(isNeeded ? fresh : null);
  const making = useJob("generate", () => order, [order]);
  useEffect(() => {
    if (making.reply) games.set({ riddle: making.reply, queens: [], crossed: [] });
  }, [making.reply]);
  return (
    <>
      <div class="row">
        <Choice
          label="Kind of puzzle"
          value={regions}
          options={[
            [true, "Regions"],
            [false, "Classic"],
          ]}
          onChange={setRegions}
        />
        <NumberField label="Size" value={n} range={[4, 20]} onChange={setSize} />
        <Action onClick={() => place(fresh())}>New puzzle</Action>
      </div>
      <Busy work={making} />
      <Trouble failure={making.failure} />
    </>
  );
}

function Play({ game }: { game: Game }) {
  const { n, given, regions } = game.riddle;
  const [tool, setTool] = useState<Press>("queen");
  const [showsAttacks, showAttacks] = useState(true);
  const [asked, askAbout] = useState<Game>();
  const standing = useJob("judge", () => game, [game]);
  const advice = useJob("hint", () => (asked === game ? game : null), [game, asked]);
  const hint = advice.reply;

  const kinds: [Kind, (square: Square) => boolean][] = [
    ["given", among(given)],
    ["queen", among(game.queens)],
    ["crossed", among(game.crossed)],
    ["attacked", among(showsAttacks && !standing.reply?.solved ? standing.reply?.attacked : [])],
  ];
  const [isAtFault, isHinted, isAbout] = [
    among(standing.reply?.clashes.flat()),
    among(hint?.squares),
    among(hint?.about),
  ];
  const look = (square: Square): Look => ({
    kind: kinds.find(([, has]) => has(square))?.[0],
    fault: isAtFault(square),
    light: isHinted(square) ? "strong" : isAbout(square) ? "soft" : undefined,
    region: regions?.[square[0] - 1]?.[square[1] - 1],
  });

  function press(squares: Square[], how: Press) {
    const start: [Square[], Square[]] = [game.queens, game.crossed];
    const [queens, crossed] = squares.reduce((lists, square) => toggled(lists, square, how), start);
    games.set({ ...game, queens, crossed });
  }
  const follow = ({ action, squares }: Hint) =>
    press(squares, ({ place: "queen", cross: "block", clear: "clear" } as const)[action]);

  const isSolved = standing.reply?.solved ?? false;
  const headline = isSolved ? "Solved, and checked" : `${given.length + game.queens.length} of ${n} queens placed`;
  const clash = standing.reply?.clashes
    .slice(0, 1)
    .map((pair) => `The queens on ${listed(pair.map(named))} cannot stand together.`);
  const advised = hint ? `${VERBS[hint.action]} ${listed(hint.squares.map(named))}.` : "";
  useAnnouncement(hint ? `${hint.reason} ${advised}` : `${headline}. ${clash?.join() ?? ""}`);
  return (
    <div class="split">
      <section aria-label="Puzzle">
        <div class="row tools">
          <Choice<Press>
            label="A click"
            value={tool}
            options={[
              ["queen", "Place a queen"],
              ["block", "Cross out"],
            ]}
            onChange={setTool}
          />
          <UndoRedo of={games} />
          <Action onClick={() => games.set({ ...game, queens: [], crossed: [] })}>Start over</Action>
        </div>
        <Grid
          n={n}
          look={look}
          busy={standing.running || advice.running}
          help="Click to place or lift a queen; right-click to cross out. Keys: arrows move, Q places, X crosses, Delete clears."
          onPress={(square, how) => among(given)(square) || press([square], how === "main" ? tool : how)}
        />
      </section>
      <section class="panel stack" aria-label="The game">
        <Verdict good={isSolved || null}>{headline}</Verdict>
        <p>
          {regions
            ? "Put one queen in each row, each column and each region, so that no two touch, even at a corner."
            : "Put a queen in each row, so that no two share a column or a diagonal."}{" "}
          There is exactly one solution.
        </p>
        <Trouble failure={standing.failure ?? advice.failure} />
        <div class="row">
          <Action primary able={!isSolved} onClick={() => (hint ? follow(hint) : askAbout(game))}>
            {hint ? "Do it" : "Hint"}
          </Action>
          <Check checked={showsAttacks} onChange={showAttacks}>
            Mark attacked squares
          </Check>
        </div>
        <Busy work={advice} />
        {hint ? (
          <>
            <Reason text={hint.reason} />
            <strong>{advised}</strong>
          </>
        ) : (
          clash?.map((text) => <p class="trouble">{text}</p>)
        )}
        <footer class="stack">
          <Maker />
          <div class="row">
            <Action onClick={async () => savePicture(`puzzle-${n}`, await ask("snapshot", game))}>Save picture</Action>
          </div>
        </footer>
      </section>
    </div>
  );
}
