import { readFileSync } from "node:fs";
import { version } from "pyodide";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

// Pyodide fetches these by name, so their folder's name stands in for a hash.
const pyodideFiles: Plugin = {
  name: "pyodide-files",
  generateBundle() {
    for (const name of ["pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]) {
      const source = readFileSync(`node_modules/pyodide/${name}`);
      this.emitFile({ type: "asset", fileName: `assets/pyodide-${version}/${name}`, source });
    }
  },
};

export default defineConfig({
  base: "./",
  logLevel: "error",
  build: { outDir: "../build/workbench", emptyOutDir: true, license: { fileName: "licenses.md" } },
  worker: { format: "es" },
  plugins: [
    pyodideFiles,
    VitePWA({
      injectRegister: false,
      manifest: false,
      workbox: {
        globPatterns: ["**/*"],
        maximumFileSizeToCacheInBytes: 15_000_000,
        inlineWorkboxRuntime: true,
        navigateFallback: null,
        skipWaiting: true,
        clientsClaim: true,
      },
    }),
  ],
});
