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
