import { useEffect, useRef, useState } from "preact/hooks";
import type { Graph } from "../../api/types";
import LayoutWorker from "./layout-worker?worker";
import type { Layout, LayoutRequest } from "./shapes";

/** The layout of the latest graph. The library that makes it is fetched on first use. */
export function useLayout(graph: Graph | undefined, foldSkeleton: boolean): Layout | "failed" | undefined {
  const [layout, setLayout] = useState<Layout | "failed">();
  const jobs = useRef<{ worker?: Worker; busy?: boolean; next?: LayoutRequest | undefined }>({}).current;
  useEffect(() => () => jobs.worker?.terminate(), [jobs]);
  useEffect(() => {
    if (!graph) return;
    const worker = (jobs.worker ??= new LayoutWorker());
    function send() {
      if (jobs.busy || !jobs.next) return;
      worker.postMessage(jobs.next);
      jobs.next = undefined;
      jobs.busy = true;
    }
    function receive(answer: Layout | "failed") {
      jobs.busy = false;
      setLayout(answer);
      send();
    }
    worker.onmessage = ({ data }: MessageEvent<Layout>) => receive(data);
    worker.onerror = () => receive("failed");
    jobs.next = { graph, foldSkeleton };
    send();
  }, [jobs, graph, foldSkeleton]);
  return layout;
}
