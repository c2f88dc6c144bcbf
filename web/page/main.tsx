import { render } from "preact";
import { createPlayground, PlaygroundContext } from "../ui/context";
import { sharedHost } from "../worker/shared-host";
import { App } from "./App";
import { workOffline } from "../offline/register";
import { restoreTheme } from "./theme";
import { Workspace } from "./workspace";

restoreTheme();
void Workspace.start(sharedHost).then((workspace) => {
  render(
    <PlaygroundContext.Provider value={createPlayground(workspace.session, false)}>
      <App workspace={workspace} />
    </PlaygroundContext.Provider>,
    document.body.appendChild(document.createElement("div")),
  );
  workOffline();
});
