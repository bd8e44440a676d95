// Runs a Python script under Pyodide, from the root of the repository.
// Usage: node scripts/run-python.mjs SCRIPT [ARGUMENT...], with SCRIPT named from that root.

import { resolve } from "node:path";
import { loadPyodide } from "pyodide";

const root = resolve(import.meta.dirname, "../..");
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/repository", root);
pyodide.mountNodeFS("/packages", resolve(root, "build/pyodide-packages"));
pyodide.globals.set("arguments", pyodide.toPy(process.argv.slice(2)));
try {
  pyodide.runPython(`
    import os, runpy, sys

    os.chdir("/repository")
    sys.argv, sys.path[:0] = arguments, ["/repository", "/packages"]
    sys.pycache_prefix, sys.dont_write_bytecode = "/repository/build/pyodide-cache", False
    runpy.run_path(sys.argv[0], run_name="__main__")
  `);
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
