import type { Listed, Mode, Skill } from "./types";

export const MODES: Record<Mode, string> = {
  tdm: "Team deathmatch",
  ffa: "Free for all",
  ctf: "Capture the flag",
  control: "Control",
};

export const SKILLS: Record<Skill, string> = { easy: "Easy", normal: "Normal", hard: "Hard" };

export const SOURCES: Record<Listed["source"], string> = {
  hosted: "Played here",
  added: "Added by the organiser",
  shared: "Shared by a player",
};

export function clock(seconds: number): string {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function date(unixS: number): string {
  const time = new Date(unixS * 1000);
  if (Number.isNaN(time.getTime())) return "an unknown date";
  return time.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function verdict(winner: string | null, mode: Mode): string {
  if (winner === null) return "A draw";
  return `${mode === "ffa" ? winner : capitalised(winner)} wins`;
}

/** For a shell. Only addresses and keys come here, never a player's text. */
export function quoted(word: string): string {
  return /[?[\]]/.test(word) ? `"${word}"` : word;
}
