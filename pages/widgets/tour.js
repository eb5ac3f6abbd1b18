// Scrolls to a step's heading, or to the top. It waits for the page to be drawn, since charts above would move it.
export default function ({ data, parentElement }) {
  if (parentElement.scrolledFor === data.step) return undefined;
  const timer = setInterval(() => {
    if (!document.querySelector('[data-test-script-state="notRunning"]')) return;
    const headings = [...document.querySelectorAll(data.heading ? "h2" : "h1")];
    const heading = headings.find((element) => element.textContent.startsWith(data.heading));
    heading?.scrollIntoView({ block: data.heading ? "start" : "end" });
    parentElement.scrolledFor = data.step;
    clearInterval(timer);
  }, 100);
  return () => clearInterval(timer);
}
