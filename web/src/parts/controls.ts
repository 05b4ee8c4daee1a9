import { explain } from "../api";
import { type Child, fill, h } from "../dom";

const ASKS_FOR_MS = 4000;

/** A line for a terminal, with a button that copies it. */
export function command(line: string): HTMLElement {
  const code = h("code", "", line);
  const copy = h("button", { type: "button" }, "Copy");
  copy.onclick = () => {
    // The newer clipboard is only for HTTPS, which a LAN does not have.
    getSelection()?.selectAllChildren(code);
    fill(copy, document.execCommand("copy") ? "Copied" : "Selected");
  };
  copy.onblur = () => fill(copy, "Copy");
  return h("div", "command", code, copy);
}

export interface Status {
  node: HTMLElement;
  /** Says what the work gives, or why it failed. */
  during: (work: () => Promise<Child | void>) => Promise<void>;
}

export function status(): Status {
  const node = h("p", { className: "status", role: "status" });
  const say = (words: Child, isFault: boolean): void => {
    node.classList.toggle("bad", isFault);
    fill(node, words);
  };
  const during: Status["during"] = (work) => {
    say(null, false);
    return work().then(
      (news) => say(news ?? null, false),
      (fault: unknown) => say(explain(fault), true),
    );
  };
  return { node, during };
}

/** It has to be pressed twice, as in the game's own menus. */
export function carefulButton(label: string, again: string, act: () => Promise<void>): HTMLElement {
  const button = h("button", { type: "button" }, label);
  let asking: ReturnType<typeof setTimeout> | undefined;
  const ask = (isAsking: boolean): void => {
    clearTimeout(asking);
    asking = isAsking ? setTimeout(() => ask(false), ASKS_FOR_MS) : undefined;
    button.classList.toggle("danger", isAsking);
    fill(button, isAsking ? again : label);
  };
  button.onclick = () => {
    if (asking !== undefined) void act();
    ask(asking === undefined);
  };
  return button;
}

export function field(label: string, control: HTMLElement): HTMLElement {
  control.ariaLabel = label;
  return h("label", "field", h("span", "", label), control);
}

/** A form of one field. */
export function askFor(label: string, verb: string, take: (text: string) => Promise<void>): Child {
  const said = status();
  const input = h("input", { type: "password", required: true, autofocus: true, ariaLabel: label });
  const form = h("form", "row", input, h("button", "primary", verb));
  form.onsubmit = (submit) => {
    submit.preventDefault();
    void said.during(() => take(input.value));
  };
  return [form, said.node];
}
