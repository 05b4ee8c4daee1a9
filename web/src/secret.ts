// The one secret that this browser shows the hub: the organiser's token, or the key that the password
// was exchanged for. Storage is for one origin, where a cookie would go to every port of the machine.

const NAME = "hulldown secret";

let held = attempt(() => localStorage.getItem(NAME)) ?? null;

/** A browser may refuse storage, and the secret then lasts as long as the page. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function secret(): string | null {
  return held;
}

export function keepSecret(value: string | null): void {
  held = value;
  attempt(() =>
    value === null ? localStorage.removeItem(NAME) : localStorage.setItem(NAME, value),
  );
}

/** From a whole link, or from the token alone. */
export function tokenIn(text: string): string | null {
  return /(?:^|[#?&](?:token|key)=)([A-Za-z0-9]+)(?:$|[#&])/.exec(text.trim())?.[1] ?? null;
}

/** Takes it out of the address bar too, so that the link can be passed on. */
export function takeSecretFromAddress(): void {
  const token = tokenIn(location.href);
  if (token !== null) {
    // A guest's key must not sign the organiser out.
    if (held === null || location.hash.includes("token=")) {
      keepSecret(token);
    }
    history.replaceState(null, "", location.pathname);
  }
}
