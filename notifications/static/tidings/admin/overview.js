// The dashboard's menus and charts. Chart.js comes with the admin's theme.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.submit();
});

const COLOURS = {
  email: "#8b5cf6", sms: "#0ea5e9", push: "#f59e0b", whatsapp: "#22c55e",
  webhook: "#64748b", chat: "#ec4899", in_app: "#14b8a6",
};
// These greys are legible on both themes.
const [TEXT, GRID] = ["#858b98", "#858b9830"];

function draw(charts, name, type, outcome, format) {
  const stacked = type === "bar";
  const datasets = Object.entries(charts[name]).map(([label, data]) => ({
    label, data, backgroundColor: COLOURS[label], borderColor: COLOURS[label],
    borderWidth: stacked ? 0 : 2, pointRadius: 2, pointHitRadius: 8, maxBarThickness: 40,
  }));
  const formatValue = (value) => value.toLocaleString("en", format);
  new Chart(document.getElementById(name), {
    type,
    data: { labels: charts.labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: {
        x: { stacked, grid: { display: false }, ticks: { color: TEXT, maxRotation: 0, maxTicksLimit: 8 } },
        y: {
          stacked, min: 0, suggestedMax: stacked ? 4 : 0.04, border: { display: false },
          grid: { color: GRID }, ticks: { color: TEXT, maxTicksLimit: 5, callback: formatValue },
        },
      },
      plugins: {
        legend: { position: "bottom", labels: { color: TEXT, boxWidth: 10, boxHeight: 10 } },
        tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${formatValue(raw)}` } },
      },
      onHover: ({ native }, hits) => { native.target.style.cursor = hits.length ? "pointer" : ""; },
      onClick: (_, [hit]) => {
        if (!hit) return;
        const channel = datasets[hit.datasetIndex].label;
        location.assign(`${charts.links[hit.index]}&channel__exact=${channel}&outcome=${outcome}`);
      },
    },
  });
}

document.addEventListener("DOMContentLoaded", async () => {
  const element = document.getElementById("charts");
  if (!element) return;
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  // A canvas is not redrawn when its font arrives.
  await document.fonts.ready;
  const charts = JSON.parse(element.textContent);
  draw(charts, "volume", "bar", "ended", {});
  draw(charts, "failures", "line", "failed", { style: "percent", maximumFractionDigits: 1 });
});
