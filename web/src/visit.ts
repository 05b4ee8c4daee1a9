import type { Hub } from "./types";

/** What a view is given. It lasts until another is opened. */
export interface Visit {
  hub: Hub;
  /** Runs now and then again after each pause, while the tab is in sight. Gives a way to run it at once. */
  every: (pauseMs: number, look: () => Promise<void>) => () => Promise<void>;
  go: (path: string) => void;
}

export type View = (visit: Visit) => Node | Promise<Node>;

export function poller(signal: AbortSignal, tell: (fault: unknown) => void): Visit["every"] {
  return (pauseMs, look) => {
    const once = async (): Promise<void> => {
      const fault = await look().then(
        () => null,
        (error: unknown) => error,
      );
      if (!signal.aborted) tell(fault);
    };
    const loop = async (): Promise<void> => {
      await once();
      for (;;) {
        await new Promise((resolve) => setTimeout(resolve, pauseMs));
        if (signal.aborted) return;
        if (!document.hidden) await once();
      }
    };
    void loop();
    return once;
  };
}
