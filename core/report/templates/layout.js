// Fits the summary to one printed page, in whatever fonts this browser has. Nothing is removed: what does not fit is
// moved to the continuation, and the first page says so. Without scripts the summary only runs longer.
const PAGE_HEIGHT = 995;
const KEPT_BESIDE_SCORECARD = 3;
const summary = document.querySelector(".summary");
const continued = document.querySelector(".continued");
const overflows = () => summary.offsetHeight > PAGE_HEIGHT;
const partOf = (section, name) => section.querySelector(`[data-part="${name}"]`);
const lists = ["reasons", "caveats"].map(name => ({
  first: partOf(summary, name),
  rest: partOf(continued, name),
  items: [...partOf(summary, name).querySelectorAll("li")],
}));

function keep(list, count) {
  const moved = list.items.slice(count);
  list.kept = Math.min(count, list.items.length);
  list.first.querySelector("ul").replaceChildren(...list.items.slice(0, count));
  list.rest.querySelector("ul").replaceChildren(...moved);
  const note = list.first.querySelector(".moved");
  note.textContent = note.dataset.text.replace("#", moved.length);
  list.rest.hidden = note.hidden = !moved.length;
}

// Takes from the longer list until the page holds the rest, or each list is down to `least`.
function fits(least) {
  for (const list of lists) keep(list, 40);
  while (overflows()) {
    const longer = lists[0].kept >= lists[1].kept ? lists[0] : lists[1];
    if (longer.kept <= least) return false;
    keep(longer, longer.kept - 1);
  }
  return true;
}

summary.classList.toggle("tight", overflows());
const scorecard = summary.querySelector(".scorecard");
if (!fits(scorecard ? KEPT_BESIDE_SCORECARD : 1) && scorecard) {
  partOf(continued, "scorecard").append(scorecard);
  partOf(continued, "scorecard").hidden = summary.querySelector(".tally").hidden = false;
  fits(1);
}
continued.hidden = !continued.querySelector("[data-part]:not([hidden])");
summary.classList.toggle("long", overflows());

// A table that is wider than the page would be clipped in print, so its words may break anywhere.
for (const table of document.querySelectorAll(".figures")) {
  table.classList.toggle("wide", table.offsetWidth > document.body.offsetWidth);
}
