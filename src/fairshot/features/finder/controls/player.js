// A video that plays clips, one after another, and has buttons that tell Python where it stands.
export default function ({ data, parentElement, setTriggerValue }) {
  const add = (parent, tag, properties) => Object.assign(parent.appendChild(document.createElement(tag)), properties);
  const video =
    parentElement.querySelector("video") ??
    add(parentElement, "video", { controls: true, playsInline: true, preload: "metadata", style: "width: 100%; aspect-ratio: 16 / 9; background: #000" });
  const said = parentElement.querySelector("p") ?? add(parentElement, "p", { role: "status", style: "margin: 0.2rem 0; font-size: 0.87rem" });
  parentElement.querySelector("nav")?.remove();
  const buttons = add(parentElement, "nav", { style: "display: flex; flex-wrap: wrap; gap: 0.4rem" });
  const button = (textContent, onclick) => {
    const style = "font: inherit; font-size: 0.87rem; color: inherit; background: none; cursor: pointer; padding: 0.3rem 0.6rem; border: 1px solid #8a919c88; border-radius: 0.4rem";
    add(buttons, "button", { textContent, onclick, style });
  };

  const cue = (at, play) => {
    const clip = data.clips[at];
    const go = () => {
      video.currentTime = clip.start;
      video.end = clip.end;
      said.textContent = clip.start >= video.duration ? "The video ends before this clip. Check its kick-off marks." : clip.words;
      if (play && clip.start < video.duration) video.play().catch(() => {});
    };
    video.at = at;
    video.end = null;
    video.onloadedmetadata = go;
    if (video.getAttribute("src") !== clip.src || video.error) video.src = clip.src;
    else if (video.readyState) go();
  };
  video.ontimeupdate = () => {
    if (video.end == null || video.currentTime < video.end || video.seeking) return;
    video.end = null; // so that Play goes on from here
    if (video.at + 1 < data.clips.length) cue(video.at + 1, true);
    else video.pause();
  };
  video.onerror = () => {
    said.textContent = "This browser cannot play the video. It takes an MP4 with H.264, or a WebM, that is still where it was.";
  };
  if (video.cued !== data.cue) {
    video.cued = data.cue;
    cue(0, data.play);
  }

  if (data.clips[0].end != null) button("Play again", () => cue(0, true));
  if (data.marks.length) {
    for (const step of [-1, -0.1, 0.1, 1]) {
      button(`${step < 0 ? "−" : "+"}${Math.abs(step)} s`, () => { video.pause(); video.currentTime += step; });
    }
  }
  data.marks.forEach((label, which) => button(label, () => video.readyState && setTriggerValue("marked", { which, at: video.currentTime })));
}
