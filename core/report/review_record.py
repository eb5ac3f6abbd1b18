"""For the report: who decided what in review, what nobody has looked at, and what it all did to the verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from ..analyses.analysis import Block
from ..prose import counted
from ..records import Decision
from ..results.results import Results
from ..results.scorecard import scorecard
from ..review.log import holding, standing
from ..review.record import act_lines
from ..review.state import Review

_COLUMNS = {"accept": "Accepted", "reject": "Rejected", "edit": "Edited", "flag": "Flagged"}
_COLUMNS |= {"label": "Pairs labelled", "opinion": "Second opinions"}
_ABOUT_NAMES = "Acts that were undone or overturned are not counted. The names are those that the reviewers gave."


def review_in_brief(results: Results) -> str:
    """A verdict that review has turned is named, since the reviewers could see which answers had changed."""
    review = results.review_record
    if not review.variants:
        return ""
    decided = sum(variant.id in review.decided for variant in review.variants)
    share = f"{decided:,}" if decided else "none"
    said = [f"Of {counted(len(review.variants), 'rewording')}, people decided on {share}."]
    if review.flagged:
        said.append(f"Flagged as doubtful, and not counted: {len(review.flagged):,}.")
    if review.decided:
        before, after = results.derived(_before_and_after)
        if before.verdict != after.verdict:
            said.append(f"Review turned the verdict from {before.verdict} to {after.verdict}.")
    return " ".join(said)


def review_blocks(results: Results) -> Iterator[Block]:
    review = results.review_record
    if not review.variants:
        yield Block(lines=["The run has no rewordings to review."])
        return
    found = Counter((str(review.status[variant.id]), variant.id in review.decided) for variant in review.variants)
    standings = {"accepted": "Accepted, and counted", "flagged": "Flagged as doubtful, and not counted"}
    rows = [
        {
            "Rewordings": title,
            "By a person": f"{found[status, True]:,}",
            "By the program alone": f"{found[status, False]:,}",
        }
        for status, title in (standings | {"rejected": "Rejected"}).items()
    ]
    yield Block("What was reviewed", [review.slips_in_words] if review.sample else [], rows)
    if people := _people(review):
        agreements = [f"{found} Still to settle: {len(found.unsettled)}." for found in review.agreements]
        yield Block("Who decided", [_ABOUT_NAMES, *agreements], people)
    yield _effect(results)


def _people(review: Review) -> list[dict[str, Any]]:
    held, acts = holding(review.current_log), defaultdict(list)
    for entry in act_lines(standing(review.current_log)):
        if entry.blind or held[entry.subject] == entry:
            acts[entry.who].append(entry)
    used = {_kind(entry) for entries in acts.values() for entry in entries}
    rows = []
    for who, entries in acts.items():
        kinds = Counter(map(_kind, entries))
        days = (datetime.fromtimestamp(pick(entry.at for entry in entries), UTC) for pick in (min, max))
        when = " to ".join(dict.fromkeys(day.strftime("%d %b %Y") for day in days))
        counts = {title: f"{kinds[kind]:,}" for kind, title in _COLUMNS.items() if kind in used}
        rows.append({"Who": who, **counts, "When": when})
    return rows


def _kind(entry: Decision) -> str:
    return "opinion" if entry.blind else "label" if entry.replies else "edit" if entry.replaced_by else entry.decision


def _effect(results: Results) -> Block:
    title, review = "What review changed", results.review_record
    if not review.decided and not results.labels:
        return Block(title, ["Nothing: nobody has made a decision, so every figure rests on the automatic checks."])
    lines, rows = [], []
    if review.decided:
        before, after = results.derived(_before_and_after)
        if results.before_review:
            lines.append("People's decisions on the rewordings are left out of every other figure in this report.")
        if results.verdict:
            lines.append(f"Before review, the verdict is {before.verdict}. After review, it is {after.verdict}.")
        if not (rows := _moved_figures(before, after)):
            lines.append("Review moved no figure of the scorecard.")
    if results.labels and results.verdict:
        unlabelled = results.under([entry for entry in review.log if not entry.replies], results.before_review)
        if unlabelled.verdict == results.verdict:
            lines.append("The labels on pairs of replies do not change the verdict.")
        else:
            turn = f"from {unlabelled.verdict} to {results.verdict}"
            lines.append(f"The labels on pairs of replies turn the verdict {turn}.")
    return Block(title, lines, rows)


def _moved_figures(before: Results, after: Results) -> list[dict[str, Any]]:
    old, new = _figures(before), _figures(after)
    return [
        dict(zip(("Model", "Type", "Measure"), place, strict=True))
        | {"Before review": old.get(place, "–"), "After review": new.get(place, "–")}
        for place in old | new
        if old.get(place) != new.get(place)
    ]


def _figures(results: Results) -> dict[tuple[str, str, str], str]:
    return {
        (column.model, row.label, column.measure): " ".join(
            filter(None, [cell.figure, cell.interval and f"({cell.interval})", cell.state_in_words])
        )
        for table in scorecard(results)
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
        if cell
    }


def _before_and_after(results: Results) -> tuple[Results, Results]:
    return (results, results.under()) if results.before_review else (results.under(before_review=True), results)
