// A search that the user asks for: its progress, its limit and its stop button.

import { button, complaint, element } from "./dom.ts";
import { type Engine, MEBIBYTE, messageOf, Runner, Stopped } from "./engine.ts";
import type { Limits, Progress, Texts } from "./protocol.ts";
import { areSame, type Gives, type Sends, type Takes, type TaskName } from "./tasks.ts";

const MEMORY = 1024 * MEBIBYTE;
const TIMES: [name: string, seconds: number][] = [
  ["1 second", 1],
  ["10 seconds", 10],
  ["1 minute", 60],
  ["10 minutes", 600],
];

export class Search {
  private readonly runner: Runner;
  private readonly time = element("select");
  private readonly words = element("span");
  private readonly spinner = element("span", { class: "spinner" });
  private readonly status = element("div", { class: "progress", role: "status" });
  private readonly outdated = element(
    "p",
    { class: "outdated", hidden: "" },
    "You have changed the text since this search began. It is about the earlier version.",
  );
  /** The menu of time limits, to stand beside the buttons that begin a search. */
  readonly limit = element("label", { class: "limit" }, "Time limit ", this.time);
  readonly root = element("div", {}, this.outdated, this.status);
  /** What the last search was about. */
  private texts: Texts | undefined;

  constructor(engine: Engine) {
    this.runner = new Runner(engine, { isInterruptible: true });
    const option = ([name, seconds]: [string, number]) =>
      new Option(name, String(seconds), false, seconds === 60);
    this.time.append(...TIMES.map(option));
  }

  get limits(): Limits {
    return { milliseconds: Number(this.time.value) * 1000, bytes: MEMORY };
  }

  /** Runs a task in place of any other. It gives nothing if the task fails or is given up. */
  run<T extends TaskName>(
    task: T,
    texts: Texts,
    details: Takes<T>,
    onItem?: (item: Sends<T>) => void,
  ): Promise<Gives<T> | undefined> {
    return this.perform(texts, (runner, onProgress) =>
      runner.ask(task, texts, details, { onItem, onProgress }),
    );
  }

  /** The same for work that makes its own requests. */
  async perform<T>(
    texts: Texts,
    work: (runner: Runner, onProgress: (progress: Progress) => void) => Promise<T>,
  ): Promise<T | undefined> {
    this.cancel();
    this.texts = texts;
    this.say("Searching…");
    this.status.append(this.spinner, this.words, this.stopButton());
    try {
      const reply = await work(this.runner, (progress) => this.say(describe(progress)));
      this.end("");
      return reply;
    } catch (error) {
      if (!(error instanceof Stopped)) this.end(complaint(messageOf(error)));
      return undefined;
    }
  }

  say(text: string) {
    this.words.textContent = text;
  }

  /** Says how things have ended, unless a search is running. */
  conclude(outcome: Node | string) {
    if (!this.runner.isBusy) this.end(outcome);
    else if (outcome) this.status.append(outcome);
  }

  /** A search goes on when the texts change, and keeps its answers. It says that they are old. */
  compare(present: Texts) {
    this.outdated.hidden = !this.texts || areSame(this.texts, present);
  }

  /** Ends any search without a word. */
  cancel() {
    this.end("");
    this.texts = undefined;
    this.outdated.hidden = true;
  }

  /** A worker never gives memory back, so it is ended too. */
  private end(outcome: Node | string) {
    this.runner.stop();
    this.status.replaceChildren(...(outcome ? [outcome] : []));
  }

  /** It asks the search to end with what it has. A second press does not wait for that. */
  private stopButton(): HTMLButtonElement {
    const giveUp = () => this.end(`Stopped, with nothing proved. ${this.words.textContent}`);
    const interrupt = () => {
      this.runner.interrupt();
      stop.replaceWith(button("Stop now", giveUp, { class: "small" }));
    };
    const stop = button("Stop", interrupt, { class: "small" });
    return stop;
  }
}

function describe({ expanded, bytes, bound, best }: Progress): string {
  const size = `${expanded.toLocaleString("en")} states, ${Math.ceil(bytes / MEBIBYTE)} MiB`;
  return [size, best && `best so far ${best}`, bound && `bound ${bound}`]
    .filter(Boolean)
    .join("; ");
}
