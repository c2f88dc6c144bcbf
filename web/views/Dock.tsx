// The views below the panes: a row of tabs, all closed at first.

import { useRef, useState } from "preact/hooks";
import { type ViewName, VIEWS } from "../state/settings";
import { usePlayground } from "../ui/context";
import { IconButton } from "../ui/controls";
import { Splitter } from "../ui/Splitter";
import { FactorMap } from "./FactorMap";
import { GraphView } from "./GraphView";
import { Inspector } from "./Inspector";
import { LaneView } from "./LaneView";
import { Remarks } from "./Remarks";
import { Slices } from "./Slices";
import { Timeline } from "./Timeline";

/** Each view's title, component and first height in pixels. */
const TABS = {
  remarks: { title: "Remarks", View: Remarks, height: 190 },
  inspector: { title: "Inspector", View: Inspector, height: 230 },
  timeline: { title: "Timeline", View: Timeline, height: 236 },
  graph: { title: "Graph", View: GraphView, height: 440 },
  slices: { title: "Slices", View: Slices, height: 240 },
  map: { title: "VF × UF map", View: FactorMap, height: 370 },
  run: { title: "Run", View: LaneView, height: 370 },
} satisfies Record<ViewName, unknown>;

export function Dock() {
  const { session } = usePlayground();
  const [heights, setHeights] = useState<Partial<Record<ViewName, number>>>({});
  const body = useRef<HTMLDivElement>(null);
  const { view } = session.settings.value;
  const remarks = session.result.value?.report.remarks.length ?? 0;
  const show = (next: ViewName | null) => session.update({ view: next, transform: null });
  const tab = view && TABS[view];
  const height = (view && heights[view]) ?? tab?.height ?? 0;

  function moveFocus(event: KeyboardEvent) {
    const tabs = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
    const at = tabs.indexOf(event.target as HTMLButtonElement);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to !== undefined) tabs.at(to)?.focus();
  }

  return (
    <section class="dock" aria-label="Views">
      {view && (
        <Splitter
          label="Height of the view"
          orientation="horizontal"
          position={Math.max(0, 100 - (100 * height) / innerHeight)}
          onMove={(pixels) =>
            setHeights({ ...heights, [view]: Math.max(100, (body.current?.offsetHeight ?? height) - pixels) })
          }
        />
      )}
      <div class="dock-bar">
        <div class="tabs" role="tablist" aria-label="Views" onKeyDown={moveFocus}>
          {VIEWS.map((name) => (
            <button
              key={name}
              id={`tab-${name}`}
              type="button"
              role="tab"
              aria-selected={name === view}
              tabIndex={name === (view ?? VIEWS[0]) ? 0 : -1}
              onClick={(event) => {
                event.currentTarget.scrollIntoView({ block: "nearest", inline: "nearest" });
                show(name === view ? null : name);
              }}
            >
              {TABS[name].title}
              {name === "remarks" && remarks > 0 && <span class="tag">{remarks}</span>}
            </button>
          ))}
        </div>
        {view && <IconButton icon="close" label="Close the view" onClick={() => show(null)} />}
      </div>
      {tab && (
        <div
          key={view}
          ref={body}
          class={session.outdated.value ? "dock-body outdated" : "dock-body"}
          role="tabpanel"
          aria-labelledby={`tab-${view}`}
          tabIndex={0}
          style={{ "--height": `${height}px` }}
        >
          <tab.View />
        </div>
      )}
    </section>
  );
}
