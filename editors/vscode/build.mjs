import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
for (const name of ["biml.tmLanguage.json", "code.tmLanguage.json"]) {
  await copyFile(`../../grammar/${name}`, `dist/${name}`);
}
