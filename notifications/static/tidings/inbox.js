// The one script that a page includes. A classic script from another origin has no base URL of its
// own to import from, and a module has no currentScript.
import(
  document.currentScript ? new URL("inbox/element.js", document.currentScript.src) : "./inbox/element.js"
);
