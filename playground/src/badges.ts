// Each level's optimum, at the end of its first line in the editor.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { button } from "./dom.ts";
import type { Finding } from "./protocol.ts";

export interface Badge {
  /** Where its level begins. */
  from: number;
  finding: Finding;
  onClick(): void;
}

export const setBadges = StateEffect.define<Badge[]>();

function wording({ verdict, optimum, claims }: Finding): string {
  const failed = claims.filter((claim) => claim.ruling === "failed");
  const allPass = claims.length > 0 && claims.every((claim) => claim.ruling === "passed");
  const words = verdict === "solved" ? `best ${optimum}` : verdict;
  if (failed.length > 0) return `${words} ✗ ${failed.map((claim) => claim.text).join(", ")}`;
  return allPass ? `${words} ✓` : words;
}

class BadgeWidget extends WidgetType {
  constructor(private readonly badge: Badge) {
    super();
  }

  toDOM(): HTMLElement {
    const { finding, onClick } = this.badge;
    const hasFailure = finding.claims.some((claim) => claim.ruling === "failed");
    const attributes = { class: `badge ${hasFailure ? "error" : finding.verdict}`, tabindex: "-1" };
    return button(wording(finding), onClick, { ...attributes, title: finding.detail });
  }
}

/** An edit leaves the badges in place, but faded, until new ones are set. */
export const badges = StateField.define<{ shown: DecorationSet; isStale: boolean }>({
  create: () => ({ shown: Decoration.none, isStale: false }),
  update(value, transaction) {
    const fresh = transaction.effects.findLast((effect) => effect.is(setBadges))?.value;
    if (fresh) {
      const decorate = (badge: Badge) => {
        const end = transaction.newDoc.lineAt(badge.from).to;
        return Decoration.widget({ widget: new BadgeWidget(badge), side: 1 }).range(end);
      };
      return { shown: Decoration.set(fresh.map(decorate), true), isStale: false };
    }
    if (!transaction.docChanged) return value;
    return { shown: value.shown.map(transaction.changes), isStale: true };
  },
  provide: (field) => [
    EditorView.decorations.from(field, (value) => value.shown),
    EditorView.editorAttributes.from(field, (value) => ({ class: value.isStale ? "stale" : "" })),
  ],
});
