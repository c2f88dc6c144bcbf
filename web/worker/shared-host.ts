// The one host of a document. The worker is inlined, as a worker's script cannot come from another origin.

import engineFiles from "virtual:engine-files";
import { EngineDownload } from "./download";
import { EngineHost } from "./host";
import EngineWorker from "./worker?worker&inline";

export const engineDownload = new EngineDownload(engineFiles);
export const sharedHost = new EngineHost(engineDownload, () => new EngineWorker({ name: "vplay" }));
