// Real hosts and players on loopback, and a real Chromium.

import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, type Page, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const HEADLESS = resolve(process.env.CARGO_TARGET_DIR ?? "../target", "debug/hulldown-headless");
const ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("HULLDOWN")),
);
export const PHONE = { width: 360, height: 740 };

let browser: Browser;

beforeAll(async () => {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((it) => existsSync(it));
  browser = await chromium.launch({ executablePath, args: ["--no-proxy-server", "--disable-gpu"] });
});
afterAll(() => browser.close());

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "hulldown-web-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Runs a command to its end, and gives its JSON. */
export function run(...words: string[]) {
  const done = spawnSync(HEADLESS, [...words, "--json", "--data-dir", scratch()], {
    encoding: "utf8",
    env: ENV,
  });
  expect(done.status, done.stderr).toBe(0);
  return JSON.parse(done.stdout) as Record<string, unknown>;
}

/** A short match of hard bots. */
export function record(...words: string[]) {
  const file = join(scratch(), "Grand final.hdreplay");
  run("play", "--duration", "90", "--seed", "1", "--skill", "hard", "--record", file, ...words);
  return file;
}

/** A peer that ends with its test. `hear` waits for a line, and gives its last word. */
export function start(...words: string[]) {
  // With `--matches 0` a host would bake every texture.
  const usual = ["--bind", "127.0.0.1", "--port", "0", "--matches", "99", "--data-dir", scratch()];
  const peer = spawn(HEADLESS, [...words, ...usual], {
    stdio: ["ignore", "ignore", "pipe"],
    env: ENV,
  });
  const ended = new Promise((done) => peer.on("close", done));
  const stop = async () => void (peer.kill("SIGKILL"), await ended);
  onTestFinished(stop);
  const heard: string[] = [];
  createInterface({ input: peer.stderr }).on("line", (line) => heard.push(line));
  const hear = async (text: string) => {
    await expect.poll(() => heard.join("\n")).toContain(text);
    return heard.find((line) => line.includes(text))!.replace(/.* /, "");
  };
  return { hear, stop };
}

export async function host(...words: string[]) {
  const { hear, stop } = start("host", "--dedicated", ...words);
  const address = await hear("Others can join at");
  return {
    address,
    link: await hear("The web page"),
    organisers: await hear("organiser's link"),
    stop,
  };
}

/** In a browser of its own. The test fails if the page throws, breaks its policy or asks anyone else. */
export async function visit(link: string, viewport = { width: 1280, height: 800 }) {
  const context = await browser.newContext({ viewport });
  const page = await context.newPage();
  const faults: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on(
    "console",
    (said) => /Content Security|Trusted/.test(said.text()) && faults.push(said.text()),
  );
  page.on(
    "request",
    (asked) => new URL(asked.url()).host === new URL(link).host || faults.push(asked.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);
  return page;
}

export async function upload(page: Page, file: string) {
  await page.getByLabel("Upload replays").setInputFiles(file);
  await page.getByRole("link", { name: "It is in the library." }).click();
  await page.getByRole("heading", { name: "Scoreboard" }).waitFor();
}

export async function expectToFit(page: Page) {
  const overflowing = await page.evaluate(() => {
    const sticksOut = (it: Element) => it.getBoundingClientRect().right > innerWidth;
    return [...document.querySelectorAll("body *")].filter(sticksOut).map((it) => it.tagName);
  });
  expect(overflowing).toEqual([]);
}
