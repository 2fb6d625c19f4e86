// Posts the unsaved form for a preview, and shows the result: on a click, or as the user types.
document.addEventListener("DOMContentLoaded", () => {
  const preview = document.querySelector("[data-preview]");
  if (!preview) return;
  const output = preview.querySelector("output");
  let latestRequestId = 0;
  // The server acts once on equal requests, so this tells a new test send from a repeated one.
  let finishedSubmits = 0;
  let timer;

  async function run(kind) {
    clearTimeout(timer);
    const requestId = ++latestRequestId;
    const draft = new FormData(document.getElementById("form"));
    const body = new URLSearchParams([...draft, ...new FormData(preview), ["_preview", kind]]);
    body.set("_submits", finishedSubmits);
    const response = await fetch(location.href, { method: "POST", body, redirect: "error" }).catch(() => null);
    const html = response?.ok ? await response.text() : '<p class="t-error">That did not work. Are you still logged in?</p>';
    if (requestId === latestRequestId) output.innerHTML = html;
  }

  preview.addEventListener("submit", async (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    await run(event.submitter.value);
    finishedSubmits++;
    event.submitter.disabled = false;
  });
  if (preview.dataset.preview !== "live") return;
  const runDebounced = () => {
    clearTimeout(timer);
    timer = setTimeout(run, 300, "try");
  };
  preview.parentElement.addEventListener("input", ({ target }) => target.name === "send_to" || runDebounced());
  preview.parentElement.addEventListener("click", ({ target }) => target.dataset.row && runDebounced());
  run("try");
});
