import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "/page/",
  build: {
    // The hub's policy allows nothing inline, and it tags each file itself.
    assetsInlineLimit: 0,
    modulePreload: false,
    rolldownOptions: {
      output: { entryFileNames: "page.js", assetFileNames: "page[extname]" },
      // The fonts and the icon are the game's own, which the hub serves beside these.
      external: [/^\/page\//],
    },
  },
  test: { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 60_000 } } },
});
