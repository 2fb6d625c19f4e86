// Adds, moves and removes the rows of a form's lists.
let nextRow = Date.now();

document.addEventListener("click", ({ target }) => {
  const action = target.dataset?.row;
  const row = target.closest(".t-row");
  if (action === "add") {
    const template = target.previousElementSibling;
    const placeholder = target.parentElement.dataset.idPlaceholder;
    template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll(placeholder, nextRow++));
    template.previousElementSibling.querySelector("select, input:not([type=hidden])")?.focus();
  } else if (action === "remove") {
    row.remove();
  } else if (action === "up" && row.previousElementSibling?.matches(".t-row")) {
    row.previousElementSibling.before(row);
  }
});

// Browsers give the clipboard only to HTTPS and localhost pages. Elsewhere, the text is just selected.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const text = target.previousElementSibling;
  getSelection().selectAllChildren(text);
  await navigator.clipboard?.writeText(text.textContent);
  target.textContent = navigator.clipboard ? "Copied" : "Selected";
});

// The second click of a double click could land on the next page, where Resume replaces Pause.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
});

// Reloading the response to a POST loads its form again or, after a result, the page that follows.
document.addEventListener("DOMContentLoaded", () => {
  const page = document.querySelector("[data-posted]");
  if (page) history.replaceState(null, "", page.dataset.posted || location.href);
});
