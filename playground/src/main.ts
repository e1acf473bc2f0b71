// Starts the playground, or a game alone if the link is one to play.

import { activateAlert, raise } from "./alert.ts";
import { showArcade } from "./arcade.ts";
import { byId } from "./dom.ts";
import { loadEngine, messageOf } from "./engine.ts";
import { fetchAsset } from "./files.ts";
import { readLink } from "./link.ts";
import { Page } from "./page.ts";
import { activateTheme } from "./theme.ts";

async function start() {
  activateTheme(byId("theme"));
  activateAlert();
  addEventListener("hashchange", () => location.reload());
  const engine = await loadEngine(await fetchAsset("engine.bin"), "worker.js");
  const fragment = location.hash.slice(1);
  const link = fragment ? await readLink(fragment).catch(messageOf) : undefined;
  const shared = typeof link === "string" ? undefined : link;
  if (shared?.isPlayOnly) {
    await showArcade(engine, shared, async () => (await fetchAsset("licences.txt")).text());
    return;
  }
  await new Page(engine).begin(shared);
  if (typeof link === "string") raise("opening", link);
}

start().catch((error) => {
  document.body.classList.remove("loading");
  raise("opening", `The playground could not start. ${messageOf(error)}`);
});
