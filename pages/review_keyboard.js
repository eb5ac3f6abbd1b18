// This is called again whenever the data change. The box keeps the card that it was opened for.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector("dialog");
  const desk = (box.desk ??= setUp(box));
  Object.assign(desk, { card: data.card, send: (saved) => setTriggerValue("saved", saved) });
  if (data.answer && data.answer.to === desk.awaited) desk.answered(data.answer);
  return desk.stop;
}

function setUp(box) {
  const part = (id) => box.querySelector(`#${id}`);
  const listening = new AbortController();
  const first = { capture: true, signal: listening.signal };
  const desk = {};
  let edited;

  function open() {
    edited = { ...desk.card };
    desk.awaited = null;
    for (const id of ["original", "hint"]) part(id).textContent = edited[id];
    for (const id of ["text", "context"]) part(id).value = edited[id] ?? "";
    part("error").textContent = edited.refusal ?? "";
    part("passage").hidden = !edited.context;
    part("save").hidden = box.querySelector("fieldset").hidden = Boolean(edited.refusal);
    box.showModal();
    // With nothing to edit, a typed space must not press Cancel, and let the rest of the words loose as shortcuts.
    (edited.refusal ? box : part("text")).focus();
  }

  function save(event) {
    event.preventDefault();
    if (edited.refusal) return;
    const { variant, seen } = edited;
    desk.awaited ??= Math.random().toString();
    desk.send({ id: desk.awaited, variant, seen, text: part("text").value, context: part("context").value });
  }

  desk.answered = ({ error, seen }) => {
    desk.awaited = null;
    edited.seen = seen;
    part("error").textContent = error ?? "";
    if (!error) box.close();
  };

  function keyDown(event) {
    const target = event.composedPath()[0];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (box.open) {
      event.stopPropagation();
      if (event.key === "Enter" && modified) save(event);
    } else if (event.key?.length === 1 && !modified && !target.matches("input, textarea")) {
      // No shortcut works behind a dialog, and a key that is held down counts once.
      if (event.repeat || document.querySelector("[role=dialog]")) event.stopPropagation();
      else if (event.key.toLowerCase() === "e") edit(event);
    }
  }

  function edit(event) {
    if (!desk.card) return;
    event.preventDefault();
    event.stopPropagation();
    open();
  }

  // A field that has served gives the keys back: a list once it closes, and a line of text on Enter.
  const lists = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue === "true" && target.matches("input[aria-expanded=false]")) target.blur();
    }
  });
  lists.observe(document.body, { subtree: true, attributeFilter: ["aria-expanded"], attributeOldValue: true });
  addEventListener("keyup", ({ key, target }) => key === "Enter" && target.matches("input") && target.blur(), first);
  addEventListener("keydown", keyDown, first);
  addEventListener("click", (event) => event.target.closest(".st-key-edit button") && edit(event), first);
  box.tabIndex = -1;
  box.querySelector("form").onsubmit = save;
  part("cancel").onclick = () => box.close();

  desk.stop = () => {
    listening.abort();
    lists.disconnect();
    delete box.desk;
  };
  return desk;
}
