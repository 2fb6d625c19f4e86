// Adds, moves and removes the rows of a form's lists.
let nextRow = Date.now();

document.addEventListener("click", ({ target }) => {
  const action = target.dataset?.row;
  const row = target.closest(".t-row");
  if (action === "add") {
    const template = target.previousElementSibling;
    const token = target.parentElement.dataset.token;
    template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll(token, nextRow++));
    template.previousElementSibling.querySelector("select, input:not([type=hidden])")?.focus();
  } else if (action === "remove") {
    row.remove();
  } else if (action === "up" && row.previousElementSibling?.matches(".t-row")) {
    row.previousElementSibling.before(row);
  }
});

// Reloading the answer to a POST must not make a second key or replace a secret again.
document.addEventListener("DOMContentLoaded", () => {
  if (document.querySelector("[data-posted]")) history.replaceState(null, "", location.href);
});

// Posts the unsaved form to be tried, and shows the answer: on a click, or live as it is typed.
document.addEventListener("DOMContentLoaded", () => {
  const trial = document.querySelector("[data-trial]");
  if (!trial) return;
  const output = trial.querySelector("output");
  let latest = 0;
  let timer;

  async function run(kind) {
    clearTimeout(timer);
    const turn = ++latest;
    const draft = new FormData(document.getElementById("form"));
    const body = new URLSearchParams([...draft, ...new FormData(trial), ["_trial", kind]]);
    const answer = await fetch(location.href, { method: "POST", body, redirect: "error" }).catch(() => null);
    const html = answer?.ok ? await answer.text() : '<p class="t-error">That did not work. Are you still logged in?</p>';
    if (turn === latest) output.innerHTML = html;
  }

  trial.addEventListener("submit", async (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    await run(event.submitter.value);
    event.submitter.disabled = false;
  });
  if (trial.dataset.trial !== "live") return;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(run, 300, "try");
  };
  trial.parentElement.addEventListener("input", ({ target }) => target.name === "send_to" || soon());
  trial.parentElement.addEventListener("click", ({ target }) => target.dataset.row && soon());
  run("try");
});
