import { render } from "preact";
import { App } from "./App.tsx";
import { acceptFiles } from "./files.ts";
import { bindAddress } from "./state/link.ts";
import { bindSession } from "./state/session.ts";
import "./style/page.css";
import "./style/board.css";
import "./style/panels.css";

void bindSession().then(() => {
  bindAddress();
  acceptFiles();
  render(<App />, document.body);
});
