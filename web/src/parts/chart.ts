// The score through a match, with a cursor for choosing a moment.

import { fill, h, svg, theirs } from "../dom";
import type { Line, Report } from "../types";
import { clock } from "../words";

const SIDE = 1000;

export interface Chart {
  node: HTMLElement;
  moveTo: (timeS: number) => void;
}

function scoreAt({ points }: Line, timeS: number): number {
  return points.findLast(([since]) => since <= timeS)?.[1] ?? 0;
}

/** The least round number that is no less, and has a whole half. */
function roundUp(value: number): number {
  const power = 10 ** Math.max(0, Math.ceil(Math.log10(value)) - 1);
  const steps = power === 1 ? [2, 4, 6, 8, 10] : [1, 2, 3, 4, 5, 6, 8, 10];
  return power * (steps.find((step) => step * power >= value) ?? 10);
}

export function chart(report: Report, chosen: (timeS: number) => void): Chart {
  const { scores, highlights } = report;
  const lengthS = Math.max(1, Math.floor(report.duration_s));
  const top = roundUp(Math.max(1, ...scores.flatMap((it) => it.points.map(([, score]) => score))));
  const x = (timeS: number): number => Math.min(SIDE, (timeS / lengthS) * SIDE);
  const y = (score: number): number => SIDE - (score / top) * SIDE;
  const colour = (line: Line, place: number): string => line.team ?? `place-${place}`;

  const steps = (line: Line, place: number): Node => {
    const corners = line.points.map(([timeS, score]) => `H${x(timeS)}V${y(score)}`).join("");
    const d = `M0 ${y(scoreAt(line, 0))}${corners}H${SIDE}`;
    return svg("path", { class: `line ${colour(line, place)}`, d });
  };
  const bands = highlights.map(({ from_s, to_s }) =>
    svg("rect", { class: "band", x: x(from_s), width: x(to_s) - x(from_s), height: SIDE }),
  );
  const rules = svg("path", {
    class: "rule",
    d: `M0 0H${SIDE}M0 ${SIDE / 2}H${SIDE}M0 ${SIDE}H${SIDE}`,
  });
  const cursor = svg("path", { class: "cursor" });
  const frame = {
    viewBox: `0 0 ${SIDE} ${SIDE}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  };
  const picture = svg("svg", frame, bands, rules, scores.map(steps), cursor);
  // It lies unseen over the picture, and brings the mouse, touch and the keyboard.
  const slider = h("input", { type: "range", max: `${lengthS}`, ariaLabel: "Moment" });
  const legend = h("p", "legend");

  const moveTo = (timeS: number): void => {
    slider.value = `${timeS}`;
    slider.ariaValueText = clock(timeS);
    cursor.setAttribute("d", `M${x(timeS)} 0V${SIDE}`);
    const entries = scores.map((line, place) =>
      h(
        "span",
        `key ${colour(line, place)}`,
        theirs(line.name),
        " ",
        h("b", "", scoreAt(line, timeS)),
      ),
    );
    fill(legend, h("b", "", `At ${clock(timeS)}`), entries);
    chosen(timeS);
  };
  slider.oninput = () => moveTo(slider.valueAsNumber);
  moveTo(0);

  const heights = h(
    "div",
    "heights",
    [top, top / 2, 0].map((it) => h("span", "", it)),
  );
  const times = h(
    "div",
    "times",
    [0, 0.5, 1].map((it) => h("span", "", clock(it * lengthS))),
  );
  const plot = h("div", "chart", heights, h("div", "plot", picture, slider), times);
  return { node: h("div", "", legend, plot), moveTo };
}
