"""The log under two people's hands: clashes, edits, undo and redo, second opinions, and the queue's order."""

import csv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.pipeline.workers.execute import execute
from core.records import Question, Variant
from core.review import claims
from core.review.actions import decide, edit, edit_of, ruling_lines
from core.review.log import latest, statuses, wording_in_force
from core.review.offered import Reviewable
from core.review.opinions import open_to_opinion
from core.review.record import act_lines, in_words, log_rows
from core.review.state import Filters, Review
from core.review.undoing import redo, redoable, undo, undoable
from core.review.writing import ClashError, line, write
from core.store import decisions
from tests.scripted import ScriptedLoader

ROWS = [f"Who sold the car in lot {number}?" for number in range(10)]


@pytest.fixture
def desk(audit, tmp_path, workspace, results_of):
    """A run with a flagged variant of each question, and short ways to act on it."""
    lines = [f"{number},synonym,{row.replace('sold', 'bought')}" for number, row in enumerate(ROWS, 1)]
    (tmp_path / "own.csv").write_text("\n".join(["question,type,text", *lines]))

    def again():
        return audit(ROWS, perturbations=["repeat"], own_variants="own.csv")

    results = again()
    run = results.run.id

    def opine(variant, decision, who):
        write(workspace, run, [replace(line(variant.id, decision), blind=True)], who, None)

    return SimpleNamespace(
        run=run,
        again=again,
        cards=sorted(results.review.flagged, key=lambda variant: variant.text),
        now=lambda: results_of(run),
        log=lambda: decisions.load_log(workspace, run),
        decide=lambda variant, decision, who, seen=None: decide(workspace, run, [(variant, decision, "")], who, seen),
        edit=lambda variant, text, who, seen=None: edit(workspace, run, variant, text, None, who, "", seen),
        opine=opine,
    )


def counted(results):
    return {results.variants[id_].text for id_ in results.counted if results.variants[id_].type == "synonym"}


def test_a_decision_that_was_not_seen_is_not_overturned(desk, workspace):
    first, second = desk.cards[:2]
    desk.decide(first, "reject", "Kim", seen=0)
    for attempt in (
        lambda: desk.decide(first, "accept", "Lee", seen=0),
        lambda: desk.decide(first, "flag", "Lee", seen=0),
        lambda: desk.edit(first, "Who was the seller?", "Lee", seen=0),
        lambda: decide(workspace, desk.run, [(second, "accept", ""), (first, "accept", "")], "Lee", 0),
    ):
        with pytest.raises(ClashError, match="Meanwhile, Kim"):
            attempt()
    assert len(desk.log()) == 1 and len(desk.now().review.offered.edits) == 0
    desk.decide(first, "reject", "Lee", seen=0)  # To agree overturns nothing.
    desk.decide(second, "accept", "Lee", seen=0)
    desk.decide(first, "accept", "Lee", seen=3)
    assert counted(desk.now()) == {first.text, second.text}


def test_of_two_opposite_decisions_at_one_moment_only_one_is_recorded(desk):
    def attempt(turn):
        try:
            return bool(desk.decide(desk.cards[turn // 2], ("accept", "reject")[turn % 2], str(turn % 2), seen=0))
        except ClashError:
            return False

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(attempt, range(20))) == 10 == len({entry.variant for entry in desk.log()})


def test_of_a_variant_and_its_edits_one_wording_stands_here_and_in_later_runs(desk, workspace):
    old = desk.cards[0]

    def stands(*texts):
        assert counted(desk.now()) == counted(desk.again()) == set(texts)

    desk.edit(old, "Who was the seller?", "Kim")
    with pytest.raises(ClashError, match="Kim put another wording in its place"):
        desk.edit(old, "Who was the vendor?", "Lee", seen=0)
    desk.edit(old, "Who was the vendor?", "Lee")
    stands("Who was the vendor?")
    named = {variant.text: variant for variant in desk.now().variants.values()}
    desk.decide(old, "accept", "Lee")
    stands(old.text)
    desk.decide(named["Who was the seller?"], "accept", "Lee")
    stands("Who was the seller?")
    desk.decide(named["Who was the seller?"], "reject", "Lee")
    stands()
    for _ in range(4):
        undo(workspace, desk.run, "Lee")
    stands("Who was the seller?")


def test_an_edit_awaits_its_replies_until_a_call_succeeds(desk, workspace, server, no_retries):
    desk.edit(desk.cards[0], "Who was the seller?", "Kim")
    server.scripts["target"] = lambda prompt: 500
    execute(workspace, desk.run, loader=ScriptedLoader())
    assert len(desk.now().review.awaiting_replies) == 1
    server.scripts["target"] = lambda prompt: "Ann"
    execute(workspace, desk.run, loader=ScriptedLoader())
    assert desk.now().review.awaiting_replies == []


def test_undo_and_redo_are_named_and_go_by_the_log_alone(desk, workspace):
    first, second, third = desk.cards[:3]
    decide(workspace, desk.run, [(first, "accept", ""), (second, "accept", "")], "Kim")
    desk.edit(third, "Who was the seller?", "Kim")
    wanted, names = counted(desk.now()), []
    while lines := undoable(desk.log(), "Kim"):
        names.append(in_words(desk.now().review, lines))
        undo(workspace, desk.run, "Kim", lines[0].action)
        assert undo(workspace, desk.run, "Kim", lines[0].action) == []
    assert names == [f"edit, on “{third.text}”", "accept, on 2 variants at once"]
    assert counted(desk.now()) == set() and redoable(desk.log(), "Lee") == []
    while lines := redoable(desk.log(), "Kim"):
        redo(workspace, desk.run, "Kim", lines[0].action)
    assert counted(desk.now()) == wanted
    undo(workspace, desk.run, "Kim")
    desk.decide(third, "accept", "Lee")
    with pytest.raises(ClashError, match="Lee accepted"):
        redo(workspace, desk.run, "Kim", redoable(desk.log(), "Kim")[0].action)
    desk.decide(first, "reject", "Kim")
    assert redoable(desk.log(), "Kim") == []


def test_the_log_has_the_texts_an_edit_is_one_act_and_it_reads_back_as_what_holds(desk, workspace, cli, tmp_path):
    first, second, third = desk.cards[:3]
    desk.edit(first, "=Who was the seller?", "Kim")
    desk.decide(second, "reject", "Kim")
    desk.decide(second, "accept", "Lee")
    undo(workspace, desk.run, "Kim")  # Lee's later decision stands.
    desk.opine(second, "reject", "Max")
    write(workspace, desk.run, [line(third.id, "changed", replies="p1")], "Kim", None)
    review = desk.now().review
    rows = list(log_rows(review, act_lines(review.log)))
    acts = ["edit", "reject", "accept", "undo reject", "second opinion: reject", "label changed"]
    assert [row["act"] for row in rows] == acts
    told = ["1", "synonym", ROWS[0], first.text, "=Who was the seller?"]
    assert [rows[0][name] for name in ("question", "type", "original", "text", "new_text")] == told
    cli("export", desk.run, "--to", tmp_path / "out")
    with (tmp_path / "out/review_log.csv").open() as file:
        exported = list(csv.DictReader(file))
    assert list(exported[0])[:7] == ["variant", "decision", "who", "when", "note", "replaced_by", "carried_from"]
    assert [row["decision"] for row in exported] == [
        "reject",
        "accept",
        "reject",
        "accept",
        "undo",
        "opinion",
        "changed",
    ]
    assert cli("review", desk.run, tmp_path / "out/review_log.csv", "--json").json["applied"] == 3
    assert desk.now().review.status == review.status


def test_a_second_opinion_changes_nothing_and_gives_an_agreement_that_settling_does_not_move(desk, workspace):
    def due(who):
        return {entry.variant for entry in open_to_opinion(desk.log(), desk.now().variants, who, 0)}

    for variant, decision in zip(desk.cards, ["accept"] * 6 + ["reject"] * 4, strict=True):
        desk.decide(variant, decision, "Kim")
    before = counted(desk.now())
    assert due("Kim") == set() and due("Lee") == {variant.id for variant in desk.cards}
    for variant, decision in zip(desk.cards, ["accept"] * 5 + ["reject"] * 4 + ["accept"], strict=True):
        desk.opine(variant, decision, "Lee")
    (agreement,) = desk.now().review.agreements
    assert counted(desk.now()) == counted(desk.again()) == before and due("Lee") == set()
    assert undo(workspace, desk.run, "Lee") == []
    assert agreement.kappa.value == pytest.approx((0.8 - 0.52) / (1 - 0.52))
    assert str(agreement).startswith("Kim and Lee agree on 8 of 10 variants. Cohen's κ is 0.58 (95% interval −0.")
    assert [each.first.variant for each in agreement.unsettled] == [desk.cards[5].id, desk.cards[9].id]
    undo(workspace, desk.run, "Kim")
    write(workspace, desk.run, ruling_lines(workspace, desk.run, [(desk.cards[5], "accept", "")]), "Lee", None)
    (settled,) = desk.now().review.agreements
    assert (settled.kappa, settled.unsettled) == (agreement.kappa, [])


def test_two_desks_get_different_cards_until_one_leaves(monkeypatch):
    taken = claims.Claims()
    assert [taken.take(desk, desk, "ab") for desk in ("Kim", "Lee", "Kim")] == [(0, None), (1, None), (0, None)]
    assert taken.take("Max", "Max", "ab") == (0, "Kim")
    taken.release("Lee")
    assert taken.take("Max", "Max", "ab") == (1, None)
    monkeypatch.setattr(claims.time, "time", lambda: float("inf"))
    assert taken.take("Max", "Max", "ab") == (0, None)


def test_the_most_useful_flagged_variants_come_first_and_the_sample_keeps_its_places():
    def made(type_, status, questions, number=1):
        return [Variant(str(at), type_, number, "text", status=status, checks={"meaning": {}}) for at in questions]

    accepted = made("voice", "accepted", range(3)) + made("formal", "accepted", range(30))
    needless = made("formal", "flagged", range(8), 2) + made("voice", "flagged", [3], 2)
    variants = accepted + needless + made("voice", "flagged", range(3, 7)) + made("formal", "flagged", range(30, 33))
    questions = {str(at): Question(str(at), "text") for at in range(40)}
    offered = Reviewable(questions, {variant.id: variant for variant in variants}, 0, dict, dict, dict)
    plain, useful = (Review(offered, []).select(Filters(useful_first=first)) for first in (False, True))
    assert [each if each.status == "accepted" else None for each in useful] == [
        each if each.status == "accepted" else None for each in plain
    ]
    flagged = [each for each in useful if each.status == "flagged"]
    assert [each.type for each in flagged[:7]] == ["voice"] * 4 + ["formal"] * 3
    assert {each.question for each in flagged[:7]} == {"3", "4", "5", "6", "30", "31", "32"}
    log, worked = [], []
    while queue := Review(offered, log).select(Filters(useful_first=True)):
        worked.append(queue[0])
        log.append(replace(line(queue[0].id, "accept"), action=queue[0].id))
    assert [each.status for each in worked] == [each.status for each in plain]


@given(
    st.lists(st.tuples(st.sampled_from(["accept", "reject", "flag", "edit", "undo"]), st.integers(0, 20)), max_size=14)
)
def test_no_order_of_edits_decisions_and_undos_leaves_two_wordings_standing(steps):
    wordings, log = [Variant("1", "voice", 0, "text")], []
    for number, (act, choice) in enumerate(steps, 1):
        own = wordings[choice % len(wordings)].id
        if act == "undo":
            undone = [entry for entry in log if entry.action == str(choice % number)]
            log += [replace(entry, decision="undo") for entry in undone]
            continue
        lines = [line(own, act)]
        if act == "edit":
            wordings.append(new := edit_of(wordings[0], number, "text", None))
            lines = [replace(line(own, "reject"), replaced_by=new.id), line(new.id, "accept")]
        log += [replace(entry, action=str(number)) for entry in lines]
    status = statuses(wordings, log)
    assert sum(each != "rejected" for each in status.values()) <= 1
    assert all(wording_in_force(each.id, latest(log)) in status for each in wordings)
