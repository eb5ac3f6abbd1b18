// Scrolls to a step's mark, or to the top. It waits for the page to be drawn, since charts above would move the mark.
export default function ({ data, parentElement }) {
  if (parentElement.scrolledFor === data.step) return undefined;
  const timer = setInterval(() => {
    if (!document.querySelector('[data-test-script-state="notRunning"]')) return;
    const texts = [...document.querySelectorAll(data.mark ? "h2, p" : "h1")];
    const mark = texts.find((text) => text.textContent.startsWith(data.mark) && text.checkVisibility());
    if (!mark) return;
    if (mark.matches("p")) mark.style.scrollMarginTop = "5rem"; // Clear of the navigation, as a heading is.
    mark.scrollIntoView({ block: data.mark ? "start" : "end" });
    parentElement.scrolledFor = data.step;
    clearInterval(timer);
  }, 100);
  return () => clearInterval(timer);
}
