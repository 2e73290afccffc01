// Runs before every page of the tests. It stops animations, and says when the app has answered all that it was asked.
(() => {
  // An expander unfolds for half a second and scrolls its contents meanwhile, so a button moves from under a click.
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (frames) { return animate.call(this, frames, 0); };
  const still = new CSSStyleSheet();
  still.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }");
  document.adoptedStyleSheets.push(still);

  // The page goes on saying "notRunning" until the server has begun, so the messages themselves are read.
  const RERUN = 11, IS_AUTO_RERUN = 6, NEW_SESSION = 4, SCRIPT_FINISHED = 6, EARLY_FOR_RERUN = 2;
  const fields = (bytes) => {  // of a protocol buffer that has only whole numbers and strings of bytes, by number
    let at = 0;
    const found = {}, number = () => {
      for (let sum = 0, unit = 1; ; unit *= 128) {
        sum += (bytes[at] & 127) * unit;
        if (!(bytes[at++] & 128)) return sum;
      }
    };
    while (at < bytes.length) {
      const tag = number(), value = number();
      found[tag >> 3] = (tag & 7) === 2 ? bytes.subarray(at, at += value) : value;
    }
    return found;
  };
  let run = "over", heard = 0;
  window.WebSocket = class extends WebSocket {
    constructor(...how) {
      super(...how);
      this.addEventListener("close", () => { run = "over"; });
      this.addEventListener("message", ({ data }) => {
        const message = fields(new Uint8Array(data));
        if (NEW_SESSION in message) run = "begun";
        if (run === "begun" && SCRIPT_FINISHED in message && message[SCRIPT_FINISHED] !== EARLY_FOR_RERUN) run = "over";
        heard = performance.now();
      });
    }
    send(bytes) {
      const rerun = fields(bytes)[RERUN];
      if (rerun && !fields(rerun)[IS_AUTO_RERUN]) run = "asked";
      super.send(bytes);
    }
  };

  const has = (selector) => document.querySelector(selector) !== null;
  const answered = () => run === "over" && !has(`[data-test-script-state=running], [data-stale=true],
    [data-testid=stSkeleton], [data-testid=stFileChipIconSpinner]`);
  const working = () => has("[data-testid=stProgress]")  // the page is drawn again when either of these ends
    || document.querySelector("[data-testid=stSidebar]")?.textContent.includes("In the background:");
  const drawn = () => answered() && has("[data-test-script-state=notRunning] h1") && !working();

  // Counted in frames, between which the page's own timers and redraws get their turn however busy the machine is.
  const holds = (condition, frames, patience) => new Promise((done) => {
    const deadline = performance.now() + patience;
    let left = frames, last = heard;
    const look = () => {
      const met = condition();
      left = met && last === heard ? left - 1 : frames;
      last = heard;
      if (!left || performance.now() > deadline) done(!left);
      else setTimeout(() => met ? requestAnimationFrame(look) : look(), met ? 0 : 25);
    };
    look();
  });
  window.watching = {
    answered: (patience) => holds(answered, 3, patience),
    drawn: (patience) => holds(drawn, 6, patience),
  };
})();
