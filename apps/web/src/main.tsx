import { type JSX, render } from "preact";
import { SessionPage } from "./session/session-page.tsx";
import { interceptLinks, useRoute } from "./shell/router.ts";
import "./shell/theme.css";

function App(): JSX.Element {
  const id = /^\/sessions\/([^/]+)$/.exec(useRoute().path)?.[1];
  return <main>{id && <SessionPage key={id} id={decodeURIComponent(id)} />}</main>;
}

interceptLinks();
render(<App />, document.body);
