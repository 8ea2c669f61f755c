// Looks up and draws. A node with data-bind="text:recall --x:fpr d:curve" takes its text, a CSS
// variable and an attribute from those columns of `values`, at the sliders' positions.
function explore(element, markup, values) {
  const host = document.createElement("div");
  host.className = "metricwise-explorer";
  // JupyterLab would otherwise take the arrow keys for moving between cells.
  host.dataset.lmSuppressShortcuts = "true";
  // A shadow root keeps out the page's styles, MathJax and the ids of other explorers.
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = markup;

  const sliders = [...root.querySelectorAll("input")];
  const bindings = [...root.querySelectorAll("[data-bind]")].flatMap((node) =>
    node.dataset.bind.split(" ").map((binding) => [node, ...binding.split(":")]),
  );
  const along = (axis, slider) => axis[axis.length > 1 ? slider.value : 0];

  function draw() {
    for (const slider of sliders) slider.closest(".stage").style.setProperty("--step", slider.value);
    for (const [node, target, column] of bindings) {
      const value = sliders.reduce(along, values[column]);
      if (target === "text") node.textContent = value;
      else if (target.startsWith("--")) node.style.setProperty(target, value);
      else node.setAttribute(target, value);
    }
  }

  // On a touch screen. A tap or a sideways drag moves a slider, and a finger that scrolls does not.
  function followFinger(slider) {
    const stage = slider.closest(".stage");
    let start;
    function moveTo(event) {
      if (event.target === slider) return; // it has moved itself
      const { left, width } = stage.getBoundingClientRect();
      slider.value = Math.round(((event.clientX - left) / width) * slider.max);
      slider.focus({ preventScroll: true });
      draw();
    }
    stage.addEventListener("click", moveTo);
    stage.addEventListener("pointerdown", (event) => (start = event));
    stage.addEventListener("pointermove", (event) => {
      if (!start || !event.buttons || event.target === slider) return;
      const across = Math.abs(event.clientX - start.clientX);
      const down = Math.abs(event.clientY - start.clientY);
      if (across > Math.max(8, down)) stage.setPointerCapture(event.pointerId);
      if (stage.hasPointerCapture(event.pointerId)) moveTo(event);
    });
  }

  sliders.forEach(followFinger);
  root.querySelector("button").addEventListener("click", () => {
    for (const slider of sliders) slider.value = slider.defaultValue;
    draw();
  });
  root.addEventListener("input", draw);
  draw();
  element.replaceChildren(host);
}
