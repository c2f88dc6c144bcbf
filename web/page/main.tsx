import { render } from "preact";
import { createPlayground, PlaygroundContext } from "../ui/context";
import { engineDownload, sharedHost } from "../worker/shared-host";
import { App } from "./App";
import { workOffline } from "../offline/register";
import { restoreTheme } from "./theme";
import { Workspace } from "./workspace";

restoreTheme();
// The engine's first part serves the first example. Anything else may need the rest, so it is fetched ahead of need.
if (location.hash) engineDownload.complete();
for (const sign of ["pointerdown", "keydown"]) {
  addEventListener(sign, () => engineDownload.complete(), { once: true, capture: true });
}
void Workspace.start(sharedHost).then((workspace) => {
  render(
    <PlaygroundContext.Provider value={createPlayground(workspace.session, false)}>
      <App workspace={workspace} />
    </PlaygroundContext.Provider>,
    document.body.appendChild(document.createElement("div")),
  );
  workOffline();
});
