// Asks for the page to be drawn again, as soon as that would close nothing that is open.
const OPEN = '[role="dialog"], [role="listbox"], [data-testid="stPopoverBody"]';

export default function ({ setTriggerValue }) {
  const timer = setInterval(() => {
    if (![...document.querySelectorAll(OPEN)].some((element) => element.checkVisibility())) {
      clearInterval(timer);
      setTriggerValue("idle", true);
    }
  }, 100);
  return () => clearInterval(timer);
}
