// What the editor of the rules adds to a plain one: colours, badges, completion and hover.

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { bracketMatching } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, type HoverTooltipSource, hoverTooltip } from "@codemirror/view";
import { badges } from "./badges.ts";
import { element } from "./dom.ts";
import type { Runner } from "./engine.ts";
import { daedal } from "./highlight.ts";
import type { Texts } from "./protocol.ts";

export function assistance(desk: Runner, uses: () => Texts["uses"]): Extension {
  const textsWith = (source: string) => ({ source, input: "", uses: uses() });

  const complete: CompletionSource = async ({ state, pos, explicit }) => {
    const before = state.sliceDoc(state.doc.lineAt(pos).from, pos);
    if (!explicit && !/([\p{L}_][\p{L}\p{N}_]*|[\p{L})\]]\.)$/u.test(before)) return null;
    const texts = textsWith(state.doc.toString());
    const found = await desk.ask("complete", texts, { offset: pos }).catch(() => null);
    if (!found) return null;
    // The engine gives the likeliest first, and CodeMirror's own filter would sort them again.
    const typed = state.sliceDoc(found.from, pos);
    const options = found.offers.filter(({ label }) => label.startsWith(typed) && label !== typed);
    return { from: found.from, options, filter: false };
  };

  const hover: HoverTooltipSource = async ({ state }, offset) => {
    const texts = textsWith(state.doc.toString());
    const found = await desk.ask("hover", texts, { offset }).catch(() => null);
    if (!found) return null;
    const create = () => ({ dom: element("div", { class: "hover" }, found.text) });
    return { pos: found.from, end: found.to, above: true, create };
  };

  return [
    EditorView.lineWrapping,
    bracketMatching(),
    daedal,
    badges,
    // Nothing is chosen until an arrow key chooses it, so Enter after a word begins a new line.
    autocompletion({
      override: [complete],
      icons: false,
      selectOnOpen: false,
      interactionDelay: 0,
    }),
    hoverTooltip(hover),
  ];
}
