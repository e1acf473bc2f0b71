// The message across the top of the page. Each has a topic, so that it can go when it stops being true.

import { byId, complaint } from "./dom.ts";

type Topic = "storage" | "opening" | "command";

const messages = new Map<Topic, string>();

export function raise(topic: Topic, text: string) {
  messages.set(topic, text);
  show();
}

export function withdraw(...topics: Topic[]) {
  for (const topic of topics) messages.delete(topic);
  show();
}

export function activateAlert() {
  byId("dismiss").addEventListener("click", () => withdraw(...messages.keys()));
}

function show() {
  byId("alert-text").replaceChildren(...[...messages.values()].map(complaint));
  byId("alert").hidden = messages.size === 0;
}
