/* The page's figures, switches and messages. */
import { MATERIALS, type Game } from "./game.js";
import { KERNEL_STAGES, SCRIPT_STAGES, type Stopwatch } from "./stopwatch.js";

export function element<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

export const withCommas = (count: number): string => count.toLocaleString("en");

let messageTimer = 0;

/** An error stays until the next message. */
export function say(text: string, isError = false): void {
  const message = element("message");
  message.textContent = text;
  message.classList.toggle("error", isError);
  clearTimeout(messageTimer);
  if (!isError) messageTimer = setTimeout(() => (message.textContent = ""), 10000);
}

/** Fills a row with buttons. If one is `current`, the last that was chosen stays marked. */
export function offer<V>(
  id: string,
  choices: [string, V][],
  choose: (value: V) => void,
  current?: V,
): void {
  const mark = (chosen: V): void =>
    buttons.forEach((button, i) =>
      button.setAttribute("aria-pressed", String(choices[i][1] === chosen)),
    );
  const buttons = choices.map(([label, value]) => {
    const button = document.createElement("button");
    button.textContent = label;
    button.onclick = () => {
      choose(value);
      if (current !== undefined) mark(value);
    };
    return button;
  });
  element(id).replaceChildren(...buttons);
  if (current !== undefined) mark(current);
}

export function showTimes(stopwatch: Stopwatch): void {
  const stages = [...KERNEL_STAGES, ...SCRIPT_STAGES];
  const total = KERNEL_STAGES.reduce((sum, stage) => sum + stopwatch.mean(stage), 0);
  const longest = Math.max(2, ...stages.map((stage) => stopwatch.mean(stage)));
  const table = element<HTMLTableElement>("stages");
  table.replaceChildren();
  stages.forEach((stage, i) => {
    const row = table.insertRow();
    const bar = document.createElement("div");
    bar.style.width = `${(100 * stopwatch.mean(stage)) / longest}%`;
    row.classList.toggle("script", i >= KERNEL_STAGES.length);
    for (const content of [stage, bar, `${stopwatch.mean(stage).toFixed(2)} ms`])
      row.insertCell().append(content);
  });
  element("total").textContent = `${total.toFixed(2)} ms of collision a frame`;
}

export function showScore({ crowd, hits, material }: Game): void {
  element("score").textContent =
    `${withCommas(crowd.watchers)} can see you. ${withCommas(hits)} hit.`;
  element("material").textContent = MATERIALS[material].name;
}

/** Calls `open` with a file that is dropped on the page, or picked. */
export function acceptFiles(open: (file: File) => void): void {
  const picker = element<HTMLInputElement>("file");
  element("open").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.[0]) open(picker.files[0]);
    picker.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop" && event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
    });
  }
}
