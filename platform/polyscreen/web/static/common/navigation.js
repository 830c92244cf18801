// Moving between views without loading the page again.

export function onNavigation(listener) {
  addEventListener("popstate", listener);
}

export function go(url) {
  if (url !== location.pathname + location.search) history.pushState(null, "", url);
  dispatchEvent(new Event("popstate"));
}

export function followLinks(paths) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const wantsNewTab = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (link?.origin !== location.origin || wantsNewTab || !paths.includes(link.pathname)) return;
    event.preventDefault();
    go(link.pathname + link.search);
  });
}

/** Takes a URLSearchParams, or an object whose lists repeat and whose blanks are left out. */
export function url(path, parameters = {}) {
  const pairs =
    parameters instanceof URLSearchParams ? [...parameters] : Object.entries(parameters);
  const filled = pairs.flatMap(([name, values]) =>
    [values]
      .flat()
      .filter((value) => value != null && value !== "")
      .map((value) => [name, value]),
  );
  return filled.length ? `${path}?${new URLSearchParams(filled)}` : path;
}

/** By structure, so that a shared link means the same polymer in any database. */
export function polymerUrl(psmiles) {
  return url("/polymer", { polymer: psmiles });
}
