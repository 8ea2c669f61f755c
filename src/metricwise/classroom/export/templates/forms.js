// Connects each exercise's form to its verdicts and to the saved answers.
const MARKS = { right: "✓ Right.", wrong: "✗ Wrong.", "not started": "○ Not started." };

for (const form of document.querySelectorAll("form[data-exercise]")) {
  const exercise = JSON.parse(form.querySelector("script").textContent);
  const controls = exercise.fields.map((field) => form.elements.namedItem(field.key || "answer"));
  const answers = () => controls.map((control) => control.value);
  const verdict = form.querySelector(".verdict");

  function showVerdict() {
    const [status, message] = judge(exercise, answers());
    const mark = Object.assign(document.createElement("b"), { textContent: MARKS[status] });
    verdict.dataset.status = status;
    verdict.replaceChildren(mark, ` ${message}`);
    return status;
  }

  function restore() {
    const record = records[exercise.name] ?? {};
    form.reset();
    verdict.replaceChildren();
    controls.forEach((control, i) => (control.value = record.answers?.[i] ?? ""));
    if (record.status) showVerdict();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    remember(exercise.name, { answers: answers(), status: showVerdict() });
  });
  form.addEventListener("input", () => {
    verdict.replaceChildren(); // it was about another answer
    remember(exercise.name, { answers: answers() });
  });
  addEventListener("cleared", restore);
  form.querySelector("button").hidden = false;
  restore();
}

// The notebook is stored once, in the link at the top of the page.
for (const link of document.querySelectorAll("a[href='#notebook']")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.getElementById("notebook").click();
  });
}
