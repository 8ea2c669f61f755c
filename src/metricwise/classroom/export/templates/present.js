// Present mode. A slide borrows its nodes from the page, so explorers and forms stay live.
const dialog = document.getElementById("slides");
const part = (selector) => dialog.querySelector(selector);
const [screen, slide, sections] = [part(".screen"), part(".slide"), part("select")];
const slides = makeSlides(document.querySelector("main"));
let current = 0;
let borrowed = []; // each node on the slide, with a marker of its place on the page
let isChoosingByKey = false;

const isHidden = (index) => slides[index]?.fold?.open === false;

function show(index) {
  giveBack();
  current = index;
  const { nodes, heading, place } = slides[current];
  const isFromReport = place.closest(".mw-report") !== null; // which has styles of its own
  for (const node of nodes) {
    const marker = document.createComment("on a slide");
    node.replaceWith(marker);
    borrowed.push([marker, node]);
  }
  slide.replaceChildren(...nodes);
  slide.classList.toggle("mw-report", isFromReport);
  slide.querySelector(".metricwise-explorer")?.classList.add("presented");
  part(".topic").textContent = nodes.includes(heading) ? "" : words(heading);
  part(".place").textContent = `${current + 1} / ${slides.length}`;
  part(".ask").hidden = !isHidden(current + 1);
  sections.value = slides.findIndex((other) => other.heading === heading);
  history.replaceState(null, "", `#slide-${current + 1}`);
  fit();
  screen.scrollTo(0, 0);
  screen.focus();
}

function giveBack() {
  slide.querySelector(".presented")?.classList.remove("presented");
  for (const [marker, node] of borrowed) marker.replaceWith(node);
  borrowed = [];
}

// Finds the largest zoom at which the slide fits, by halving the range.
function fit() {
  let [fits, tooLarge] = [0.4, Math.max(1, Math.min(innerWidth / 620, innerHeight / 350))];
  const boxes = [screen, ...slide.querySelectorAll("table, pre, .formula")];
  // Most slides fit at the largest zoom, so that is tried first.
  for (let zoom = tooLarge; tooLarge - fits > 0.03; zoom = (fits + tooLarge) / 2) {
    slide.style.zoom = zoom;
    const isTooWide = boxes.some((box) => box.scrollWidth > box.clientWidth + 1);
    if (isTooWide || screen.scrollHeight > screen.clientHeight) tooLarge = zoom;
    else fits = zoom;
  }
  slide.style.zoom = fits;
}

// Goes to the first slide from `index` on, in a direction, that is not a hidden answer.
function go(index, direction) {
  while (isHidden(index)) index += direction;
  if (slides[index]) show(index);
}

function ask() {
  if (!isHidden(current + 1)) return;
  slides[current + 1].fold.open = true;
  show(current + 1);
}

function start(index) {
  dialog.showModal();
  go(Math.min(index, slides.length - 1), -1);
}

const next = () => go(current + 1, 1);
const previous = () => go(current - 1, -1);
const PAGING_KEYS = { PageDown: next, PageUp: previous };
const ARROW_KEYS = {
  ArrowRight: next,
  ArrowDown: next,
  ArrowLeft: previous,
  ArrowUp: previous,
  Home: () => go(0, 1),
  End: () => go(slides.length - 1, -1),
};
const PRESSING_KEYS = { " ": next, Enter: ask };
const PRESSED = "input:not([type=range]), select, button, a";

// A control keeps the keys that work it. Page Up and Page Down, which a clicker sends, always turn.
addEventListener("keydown", (event) => {
  if (!dialog.open || event.altKey || event.ctrlKey || event.metaKey) return;
  const target = event.composedPath()[0];
  const action =
    PAGING_KEYS[event.key] ??
    (target.matches("input, select") ? undefined : ARROW_KEYS[event.key]) ??
    (target.matches(PRESSED) ? undefined : PRESSING_KEYS[event.key]);
  if (!action) return;
  event.preventDefault();
  action();
});

dialog.addEventListener("close", () => {
  giveBack();
  history.replaceState(null, "", location.pathname);
  if (document.fullscreenElement) document.exitFullscreen();
  document.getElementById("present").focus({ preventScroll: true });
  if (current > 0) slides[current].place.scrollIntoView();
});
part(".on").addEventListener("click", next);
part(".back").addEventListener("click", previous);
part(".ask").addEventListener("click", ask);
part(".leave").addEventListener("click", () => dialog.close());
part(".full").hidden = !document.fullscreenEnabled;
part(".full").addEventListener("click", async () => {
  if (document.fullscreenElement) await document.exitFullscreen();
  else await document.documentElement.requestFullscreen();
  screen.focus();
});
slide.addEventListener("submit", () => {
  fit(); // a verdict needs room
  screen.focus(); // the arrow keys turn the slides again
});
addEventListener("resize", () => dialog.open && fit());

slides.forEach(({ nodes, heading }, index) => {
  if (nodes.includes(heading)) sections.add(new Option(words(heading), index));
});
sections.addEventListener("change", () => {
  go(Number(sections.value), 1);
  if (isChoosingByKey) sections.focus(); // so that the arrow keys go on through the sections
});
sections.addEventListener("keydown", () => (isChoosingByKey = true));
sections.addEventListener("pointerdown", () => (isChoosingByKey = false));

document.getElementById("present").hidden = slides.length === 0;
document.getElementById("present").addEventListener("click", () => start(current));
const linked = location.hash.match(/^#slide-([1-9]\d*)$/);
if (linked) start(linked[1] - 1);
