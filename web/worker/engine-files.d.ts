// web/build/engine-plugin.ts writes this module.
declare module "virtual:engine-files" {
  const files: import("./download").EngineFiles;
  export default files;
}
