// Rules for every page, set once for each window.
if (!window.fairshotClicks) {
  window.fairshotClicks = true;

  // The second click of a double click would land on whatever the first has put under the pointer.
  const repeats = '[data-testid^="stNumberInputStep"]';
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button") && !event.target.closest(repeats)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }, true);

  // One thing that the analyst does is one step of Back, however often the app then fills in the address.
  let acted = false;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => { acted = true; }, true);
  addEventListener("popstate", () => { acted = false; });
  const push = history.pushState;
  history.pushState = (...step) => {
    (acted ? push : history.replaceState).apply(history, step);
    acted = false;
  };

  // Whoever is signed out, or loses the right to this page, does not keep it on their screen.
  setInterval(async () => {
    if (document.querySelector("[data-test-connection-state]:not([data-test-connection-state=CONNECTED])")) {
      const answer = await fetch(location.pathname, { cache: "no-store" }).catch(() => null);
      if ([401, 403].includes(answer?.status)) location.reload();
    }
  }, 1000);

  // A name's link changes the page as Forward does, so that the session and what is typed into it are kept.
  addEventListener("click", (event) => {
    const link = event.target.closest("a.fairshot-link");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    push.call(history, {}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
    document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  });
}
