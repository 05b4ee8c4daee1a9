import { ask } from "../api";
import { h } from "../dom";
import { askFor } from "../parts/controls";
import { keepSecret } from "../secret";
import type { Visit } from "../visit";

export function unlock({ go }: Visit): Node {
  // One that no longer opens the hub would count as a wrong guess with each request.
  keepSecret(null);
  const enter = async (password: string): Promise<void> => {
    keepSecret((await ask<{ key: string | null }>("POST", "unlock", { password })).key);
    go(location.pathname);
  };
  return h(
    "section",
    "panel small",
    h("h1", "", "Password"),
    h("p", "muted", "This match has a password. Its organiser will tell you."),
    askFor("Password", "Enter", enter),
  );
}
