// Bundles src/ into static/, with the licence of every package that ends up in the bundle.
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

await rm("static", { recursive: true, force: true });
const lazyStyles = (await readdir("src/styles")).filter((name) => name.endsWith(".lazy.css"));
const common = {
  bundle: true,
  charset: "utf8",
  minify: true,
  legalComments: "none",
  logLevel: "warning",
  target: ["chrome123", "firefox125", "safari17.5"],
};
// An exported notebook carries its script inside it, so that one has no chunks.
const offline = await build({ ...common, entryPoints: ["src/notebook/offline.ts"], outdir: "static", metafile: true });
const { metafile } = await build({
  ...common,
  entryPoints: [
    { in: "src/main.ts", out: "app" },
    { in: "src/styles/index.css", out: "app" },
    { in: "src/icon.svg", out: "icon" },
    ...lazyStyles.map((name) => ({ in: `src/styles/${name}`, out: name.replace(".css", "") })),
  ],
  outdir: "static",
  splitting: true,
  chunkNames: "[name]-[hash]",
  format: "esm",
  // Every browser that we serve reads WOFF2, so a package's other font formats are left out.
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty", ".svg": "copy" },
  assetNames: "[name]",
  metafile: true,
});

const inputs = Object.values({ ...metafile.outputs, ...offline.metafile.outputs }).flatMap((output) =>
  Object.keys(output.inputs),
);
const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [
  "The BDL Studio workbench includes these packages.",
  // KaTeX states its fonts' terms only inside the font files.
  `KaTeX's fonts are copyright (c) 2009-2010 Design Science, Inc. and (c) 2014-2018 Khan Academy, with their names reserved.
They are under the SIL Open Font License 1.1, whose text stands under Inter below.`,
];
for (const folder of [...folders].sort()) {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? await readFile(`${folder}/${file}`, "utf8") : `Licensed under ${license}.`;
  notices.push(`${"=".repeat(72)}\n${name} ${version} (${license})\n\n${text.replaceAll("\r", "").trim()}`);
}
await writeFile("static/licences.txt", `${notices.join("\n\n")}\n`);
