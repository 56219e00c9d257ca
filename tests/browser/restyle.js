// node tests/browser/restyle.js PAGE...: puts this tree's JavaScript and CSS into pages that the
// binary has written, so that a change to them can be seen without a build.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";

const web = new URL("../../scenarios/web/page/", import.meta.url);
const names = readdirSync(web).sort();
const joined = (ending) =>
  names
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(new URL(name, web), "utf8").replace(/^import .*\n/gm, ""))
    .join("");

for (const path of process.argv.slice(2)) {
  const page = readFileSync(path, "utf8");
  if (!page.includes('id="data"')) continue;
  writeFileSync(
    path,
    page
      .replace(/<style>.*?<\/style>/s, () => `<style>${joined(".css")}</style>`)
      .replace(
        /<script type="module">.*?<\/script>/s,
        () => `<script type="module">${joined(".js")}start();</script>`,
      ),
  );
}
