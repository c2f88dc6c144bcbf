// The views below the panes: a row of tabs, all closed at first.

import type { ComponentType } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ViewName, VIEWS } from "../state/settings";
import { usePlayground, useSession, useSetting } from "../ui/context";
import { IconButton } from "../ui/controls";
import { Splitter } from "../ui/Splitter";
import { Empty } from "../views/Empty";

/** Each view's title and first height in pixels. */
const TABS = {
  remarks: { title: "Remarks", height: 190 },
  inspector: { title: "Inspector", height: 230 },
  timeline: { title: "Timeline", height: 236 },
  graph: { title: "Graph", height: 440 },
  slices: { title: "Slices", height: 240 },
  map: { title: "VF × UF map", height: 370 },
  run: { title: "Run", height: 370 },
} satisfies Record<ViewName, unknown>;

const NotLoaded = () => <Empty>This view could not be loaded. Reload the page once you are connected.</Empty>;

export function Dock() {
  const [components, setComponents] = useState<Partial<Record<ViewName, ComponentType>>>();
  const fetchViews = () =>
    void import("../views").then(
      ({ COMPONENTS }) => setComponents(COMPONENTS),
      () => setComponents({}),
    );
  const { session } = usePlayground();
  const [heights, setHeights] = useState<Partial<Record<ViewName, number>>>({});
  const body = useRef<HTMLDivElement>(null);
  const view = useSetting("view");
  const remarks = useSession(({ result }) => result.value?.report.remarks.length ?? 0);
  const show = (next: ViewName | null) => session.update({ view: next, transform: null });
  const View = view && components && (components[view] ?? NotLoaded);
  const height = view ? (heights[view] ?? TABS[view].height) : 0;
  useLayoutEffect(() => {
    if (view) fetchViews();
  }, [view]);

  function moveFocus(event: KeyboardEvent) {
    const tabs = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
    const at = tabs.indexOf(event.target as HTMLButtonElement);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to !== undefined) tabs.at(to)?.focus();
  }

  return (
    <section class={view ? "dock open" : "dock"} aria-label="Views">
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
      <div class="dock-bar" onPointerEnter={fetchViews} onFocusIn={fetchViews}>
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
      {view && (
        <div
          key={view}
          ref={body}
          class={session.outdated.value ? "dock-body outdated" : "dock-body"}
          role="tabpanel"
          aria-labelledby={`tab-${view}`}
          tabIndex={0}
          style={{ "--height": `${height}px` }}
        >
          {View && <View />}
        </div>
      )}
    </section>
  );
}
