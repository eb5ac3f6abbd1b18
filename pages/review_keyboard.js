const TYPING_MS = 400; // Keys that follow a stray letter this closely are part of a word.
const STARTING_MS = 400; // By now the page has begun to answer a key or a click, if it ever will.

// This is called again each time that the page has been drawn.
export default function ({ data, parentElement, setTriggerValue }) {
  const dialog = parentElement.querySelector("dialog");
  dialog.box ??= editBox(dialog);
  dialog.box.update(data, (saved) => setTriggerValue("saved", saved));
  dialog.keys ??= shortcuts(dialog);
  dialog.keys.drawn(data.drawing);
  if (data.cookie) document.cookie = data.cookie;
  return () => {
    dialog.keys?.stop();
    delete dialog.keys;
    window.earlyKeys = null;
  };
}

// A key presses its button only if the screen is up to date, no dialog is open, and nobody is typing.
function shortcuts(dialog) {
  const listening = new AbortController();
  const on = (type, listener) => addEventListener(type, listener, { capture: true, signal: listening.signal });
  let drawing;
  let acted = null;
  let typed = performance.now() - TYPING_MS / 2; // A word may have begun before the card showed.

  const act = () => (acted = performance.now());
  const isBehind = () =>
    acted !== null &&
    (performance.now() - acted < STARTING_MS || Boolean(document.querySelector("[data-test-script-state=running]")));
  const buttonOf = (key) =>
    [...document.querySelectorAll(`[class*="st-key-key-${key}-"]:not([data-stale=true]) button`)].find(
      (button) => button.offsetParent,
    );

  const isShortcut = (event) =>
    event.key?.length === 1 &&
    !(event.ctrlKey || event.metaKey || event.altKey || event.repeat) &&
    !event.target.matches("input:not([type=checkbox]), textarea") &&
    !document.querySelector("[role=dialog]");

  function press(key) {
    if (key === "e") return dialog.box.open(isBehind());
    const button = /[a-z]/.test(key) && buttonOf(key);
    if (!button || performance.now() - typed < TYPING_MS) typed = performance.now();
    else if (!isBehind()) button.click();
  }

  on("keydown", (event) => {
    if (dialog.open) return dialog.box.keyDown(event);
    if (!isShortcut(event)) return;
    press(event.key.toLowerCase());
    if (dialog.open) event.preventDefault();
  });
  on("click", ({ target }) => (target.closest('[class*="st-key-key-e-"]') ? dialog.box.open(isBehind()) : act()));

  // A field that has served gives the keys back: a line of text on Enter, and a list once it closes.
  function leave(field) {
    field.blur();
    act();
  }
  on("keyup", ({ key, target }) => key === "Enter" && target.matches("input") && leave(target));
  const lists = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue === "true" && target.matches("input[aria-expanded=false]")) leave(target);
    }
  });
  lists.observe(document.body, { subtree: true, attributeFilter: ["aria-expanded"], attributeOldValue: true });

  // What was typed between the card's showing and now.
  const [first, ...rest] = (window.earlyKeys ?? []).filter(isShortcut).map((event) => event.key);
  window.earlyKeys = null;
  if (first?.toLowerCase() === "e") dialog.box.open(false, rest.join(""));
  else if (first) typed = performance.now();

  return {
    drawn(latest) {
      if (latest !== drawing) acted = null;
      drawing = latest;
    },
    stop() {
      listening.abort();
      lists.disconnect();
    },
  };
}

function editBox(dialog) {
  const part = (id) => dialog.querySelector(`#${id}`);
  let onScreen, edited, send, awaited, isEarly;

  function fill(typed) {
    edited = { ...onScreen };
    for (const id of ["original", "hint"]) part(id).textContent = edited[id] ?? "";
    part("context").value = edited.context ?? "";
    part("text").value = (edited.text ?? "") + typed;
    part("error").textContent = edited.refusal ?? "";
    part("passage").hidden = !edited.context;
    part("save").hidden = dialog.querySelector("fieldset").hidden = Boolean(edited.refusal);
    // With nothing to edit, a typed space must not press Cancel and let the other words loose as shortcuts.
    (edited.refusal ? dialog : part("text")).focus();
  }

  function save(event) {
    event.preventDefault();
    if (edited.refusal) return;
    const { variant, seen } = edited;
    isEarly = false;
    awaited ??= Math.random().toString();
    send({ id: awaited, variant, seen, text: part("text").value, context: part("context").value });
  }

  dialog.querySelector("form").onsubmit = save;
  part("cancel").onclick = () => dialog.close();
  return {
    // A box that is opened `early`, while the next card is on its way, is for that card.
    open(early, typed = "") {
      [isEarly, awaited] = [early, null];
      dialog.showModal();
      fill(typed);
    },
    keyDown(event) {
      event.stopPropagation();
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save(event);
    },
    update({ card, answer }, sender) {
      [onScreen, send] = [card, sender];
      if (dialog.open && isEarly && card.variant !== edited.variant) {
        fill(part("text").value.replace(edited.text ?? "", ""));
      } else if (awaited && answer.to === awaited) {
        [awaited, edited.seen] = [null, answer.seen];
        part("error").textContent = answer.error ?? "";
        if (!answer.error) dialog.close();
      }
      isEarly = false;
    },
  };
}
