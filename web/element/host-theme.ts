// Tells whether the host page is light or dark from the colour of its text, which works however it switches themes.

function isLight(colour: string): boolean {
  // A canvas reads every colour syntax that CSS has.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (!canvas) return false;
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 128;
}

/** Returns a probe to keep in the shadow root. It inherits the host's colour, and its transition reports each change. */
export function watchHostTheme(host: Element, onChange: (theme: "light" | "dark") => void): HTMLElement {
  const probe = document.createElement("span");
  const report = () => onChange(isLight(getComputedStyle(host).color) ? "dark" : "light");
  probe.className = "theme-probe";
  probe.addEventListener("transitionend", report);
  report();
  return probe;
}
