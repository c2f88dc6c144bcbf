import { type ComponentChildren, Fragment } from "preact";
import { useRef, useState } from "preact/hooks";
import { usePlayground, useSetting } from "../ui/context";
import { Splitter } from "../ui/Splitter";
import { OutputPane, PlanPane, PreparedPane } from "./ResultPanes";
import { SourcePane } from "./SourcePane";

/** The output's lines are the longest and the source's the shortest. */
const WEIGHTS = { source: 29, ir: 28, vplan: 34, amdgpu: 37 };
const MIN_WIDTH = 180;

type Column = keyof typeof WEIGHTS;

export function Panes({ sourceNote }: { sourceNote?: ComponentChildren }) {
  const { session, embedded } = usePlayground();
  const [weights, setWeights] = useState(WEIGHTS);
  const root = useRef<HTMLDivElement>(null);
  const showPrepared = useSetting("showPrepared");
  const columns = session.panes.value.flatMap((name): Column[] =>
    name === "source" && showPrepared ? [name, "ir"] : [name],
  );
  const weightOf = (names: Column[]) => names.reduce((sum, name) => sum + weights[name], 0);

  function move(left: Column, right: Column, pixels: number) {
    const perPixel = weightOf(columns) / (root.current?.clientWidth ?? 1);
    setWeights((old) => {
      const least = MIN_WIDTH * perPixel;
      const shift = Math.max(least - old[left], Math.min(old[right] - least, pixels * perPixel));
      return { ...old, [left]: old[left] + shift, [right]: old[right] - shift };
    });
  }

  const content = {
    source: <SourcePane note={sourceNote} />,
    ir: <PreparedPane />,
    vplan: <PlanPane />,
    amdgpu: <OutputPane />,
  };
  return (
    <div class="panes" ref={root} data-count={columns.length}>
      {columns.map((name, index) => {
        const left = columns[index - 1];
        const position = (100 * weightOf(columns.slice(0, index))) / weightOf(columns);
        return (
          <Fragment key={name}>
            {left && !embedded && (
              <Splitter
                label={`Width of pane ${index}`}
                orientation="vertical"
                position={position}
                onMove={(pixels) => move(left, name, pixels)}
              />
            )}
            <div class={`column column-${name}`} style={{ "--weight": weights[name] }}>
              {content[name]}
            </div>
          </Fragment>
        );
      })}
    </div>
  );
}
