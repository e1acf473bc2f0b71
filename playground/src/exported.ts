// The script of an exported file. All that it needs is in the file's own elements.

import { showArcade } from "./arcade.ts";
import { fromBase64 } from "./bytes.ts";
import { byId, complaint } from "./dom.ts";
import { loadEngine, messageOf } from "./engine.ts";
import { readLink } from "./link.ts";

async function start() {
  const part = (id: string) => byId(id).textContent ?? "";
  const worker = new Blob([fromBase64(part("worker"))], { type: "text/javascript" });
  const engine = await loadEngine(fromBase64(part("engine")), URL.createObjectURL(worker));
  const licences = part("licences");
  await showArcade(engine, await readLink(part("puzzle")), async () => licences);
}

start().catch((error) => document.body.replaceChildren(complaint(messageOf(error))));
