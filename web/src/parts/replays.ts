// The library's rows, and adding to it.

import { ask, explain } from "../api";
import { type Child, fill, h, theirs } from "../dom";
import type { Hub, Listed } from "../types";
import { MODES, clock, date, size, verdict } from "../words";

const MOST_NAMED = 6;

export function result({ finished, winner, mode }: Listed): string {
  return finished ? verdict(winner, mode) : "Unfinished";
}

export function replayRow(replay: Listed, action?: Child): HTMLElement {
  const { id, name, map, mode, people, source, team_scores: scores } = replay;
  const others = people.length > MOST_NAMED && ` and ${people.length - MOST_NAMED} more`;
  const named = people.slice(0, MOST_NAMED).map((person, at) => [at > 0 && ", ", theirs(person)]);
  const title = h("b", "", theirs(map), ` · ${MODES[mode]}`);
  const facts = [date(replay.recorded_at), ` · ${clock(replay.duration_s)}`];
  const score = scores && [h("b", "blue", scores[0]), " – ", h("b", "orange", scores[1])];
  const link = h(
    "a",
    { href: `/replays/${id}` },
    h(
      "span",
      "what",
      title,
      h("small", "", facts, source !== "hosted" && [` · ${source} as `, theirs(name)]),
      h("small", "people", named, others),
    ),
    h("span", "how", h("span", "", score), h("small", "", theirs(result(replay)))),
  );
  return h("li", "", link, action);
}

export function uploader(hub: Hub, done: () => Promise<void>): HTMLElement {
  const news = h("ul", { className: "uploads", role: "status" });
  const send = async (file: File): Promise<Child> => {
    if (file.size > hub.most_replay_bytes) {
      throw new Error(`A replay may have at most ${size(hub.most_replay_bytes)}.`);
    }
    const { id } = await ask<Listed>("POST", `replays?name=${encodeURIComponent(file.name)}`, file);
    return h("a", { href: `/replays/${id}` }, "It is in the library.");
  };
  const sendAll = async (files: File[]): Promise<void> => {
    fill(news);
    for (const file of files) {
      const outcome = h("span", "muted", "Sending…");
      news.append(h("li", "", h("b", "", theirs(file.name)), " ", outcome));
      outcome.replaceWith(
        await send(file).then(
          (words) => h("span", "", words),
          (fault: unknown) => h("span", "bad", explain(fault)),
        ),
      );
    }
    await done();
  };
  // The field lies unseen over its label, and so takes dropped files too.
  const input = h("input", { type: "file", accept: ".hdreplay", multiple: true });
  input.onchange = () => {
    void sendAll([...(input.files ?? [])]);
    input.value = "";
  };
  const words = [h("b", "", "Upload replays"), h("small", "", "Choose files, or drop them here")];
  return h("div", "", h("label", "drop", words, input), news);
}
