// Places the panel beside its bell, and wholly on the screen.
const MARGIN = 8;
// With less room than this on both sides of the bell, the panel covers the bell.
const MIN_HEIGHT = 160;

export function place(panel, bell) {
  const anchor = bell.getBoundingClientRect();
  const [screenWidth, screenHeight] = [document.documentElement.clientWidth, window.innerHeight];
  const above = anchor.top - 2 * MARGIN;
  const below = screenHeight - anchor.bottom - 2 * MARGIN;
  const room = Math.min(Math.max(above, below, MIN_HEIGHT), screenHeight - 2 * MARGIN);
  panel.style.setProperty("--room", `${room}px`);
  panel.style.setProperty("--screen-width", `${screenWidth - 2 * MARGIN}px`);

  const { offsetWidth: width, offsetHeight: height } = panel;
  const left = getComputedStyle(panel).direction === "rtl" ? anchor.left : anchor.right - width;
  // The side does not depend on the panel's height, so that an arrival never makes it change sides.
  const top = above > below ? anchor.top - MARGIN - height : anchor.bottom + MARGIN;
  panel.style.left = `${clamp(left, screenWidth - width)}px`;
  panel.style.top = `${clamp(top, screenHeight - height)}px`;
}

function clamp(position, max) {
  return Math.max(MARGIN, Math.min(position, max - MARGIN));
}
