import { LARGEST_BOARD } from "../state/schema.ts";
import { boards, state } from "../state/store.ts";
import { NumberField } from "../ui/controls.tsx";
import { resized } from "./position.ts";

export function SizeField() {
  const position = state.board.value;
  return (
    <NumberField
      label="Size"
      value={position.n}
      range={[1, LARGEST_BOARD]}
      onChange={(n) => boards.set(resized(position, n))}
    />
  );
}
