// A search that the user asks for: its progress, its limit and its stop button.

import { button, complaint, element } from "./dom.ts";
import { type Engine, MEBIBYTE, messageOf, Runner, Stopped } from "./engine.ts";
import type { Gives, Limits, Progress, Sends, Takes, Task, Texts } from "./protocol.ts";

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
  private readonly stopButton = button("Stop", () => this.stop(), { class: "small" });
  /** The menu of time limits, to stand beside the buttons that begin a search. */
  readonly limit = element("label", { class: "limit" }, "Time limit ", this.time);
  readonly root = element("div", { class: "progress", role: "status" });

  constructor(engine: Engine) {
    this.runner = new Runner(engine);
    const option = ([name, seconds]: [string, number]) =>
      new Option(name, String(seconds), false, seconds === 60);
    this.time.append(...TIMES.map(option));
  }

  get limits(): Limits {
    return { milliseconds: Number(this.time.value) * 1000, bytes: MEMORY };
  }

  /** Runs a task in place of any other. It gives nothing if the task fails or is stopped. */
  async run<T extends Task>(
    task: T,
    texts: Texts,
    details: Takes<T>,
    onItem: (item: Sends<T>) => void = () => {},
  ): Promise<Gives<T> | undefined> {
    this.cancel();
    this.say("Searching…");
    this.root.replaceChildren(this.spinner, this.words, this.stopButton);
    try {
      const onProgress = (progress: Progress) => this.say(describe(progress));
      const reply = await this.runner.ask(task, texts, details, { onItem, onProgress });
      this.cancel();
      return reply;
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      this.cancel();
      this.root.append(complaint(messageOf(error)));
      return undefined;
    }
  }

  say(text: string) {
    this.words.textContent = text;
  }

  /** Ends any search without a word. A worker never gives memory back, so it is ended too. */
  cancel() {
    this.runner.stop();
    this.root.replaceChildren();
  }

  private stop() {
    this.cancel();
    this.root.append("Stopped.");
  }
}

function describe({ expanded, bytes, bound }: Progress): string {
  const size = `${expanded.toLocaleString("en")} states, ${Math.ceil(bytes / MEBIBYTE)} MiB`;
  return bound === null ? size : `${size}; the best is at least ${bound}`;
}
