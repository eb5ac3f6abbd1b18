"""For the report: how a run decided that an answer changed, and how well."""

from collections.abc import Iterator

from ..analyses.analysis import Block
from ..analyses.needs import Needs
from ..analyses.scorer_check import FEWEST_LABELS, TITLE, scorer_blocks
from ..analyses.stability.flips import FLIP_RATE
from ..analyses.wording import interval, written
from ..prose import percent
from ..records import ENGLISH_CODE, OUTCOME, REPEAT, target_of
from ..results.flip_rule import bare_rule, is_exact, measured_errors
from ..results.results import Results
from ..scoring.scorers.scorer import Scorer

# The sets of `assets/error_rates.toml`, and who said which of their pairs had changed.
_MEASURED_ON = {
    "chat": ("Chat replies to questions of fact", "People, for the EVOUNA data set (Wang et al., 2023)"),
    "support": (
        "Support replies that differ in small ways",
        "The model that wrote both them and the rule, which they flatter",
    ),
    "reworded": ("Replies that are worded wholly apart", "The model that wrote them"),
    "multilingual": ("Short replies in languages other than English", "The model that wrote them"),
}
_NOT_THIS_RUN = "That was measured by promptsway's own benchmark, and not on this run's replies."


def rule_in_brief(results: Results) -> str:
    if not (scorer := _scorer(results)):
        return ""
    rule = f"{bare_rule(results.spec, scorer, results.questions.values())}."
    if not _has_free_text(results) or is_exact(results.spec, scorer):
        return rule
    checked = [check.model for check in results.scorer_checks if check.estimate]
    if not checked:
        return f"{rule} That rule can err, and has not been checked on this run."
    only = "" if len(checked) == len(results.design.models) else f", for {', '.join(checked)} only"
    return f"{rule} That rule can err. It has been checked against labels on this run{only}."


def change_blocks(results: Results) -> Iterator[Block]:
    """Nothing for a run that neither counts changed answers nor marks them."""
    if scorer := _scorer(results):
        yield from _flip_blocks(results, scorer)
    if Needs(results.spec).marks and (lines := list(_marking(results))):
        yield Block("How answers were marked right or wrong", lines)


def _marking(results: Results) -> Iterator[str]:
    keyed, spec = [question for question in results.questions.values() if question.has_answer], results.spec
    if any(question.options for question in keyed):
        yield "A multiple-choice answer is right when the model chooses the option that the question's key gives."
    if any(not question.options for question in keyed):
        by_rules = "Rules, and a judge where they are unsure, compare" if spec.settle else "Rules compare"
        marker = "A judge compares" if spec.marking == "judge" else by_rules
        yield (
            f"{marker} an answer in free text with the question's reference answers. That can err, above all on a "
            "right answer that is not among them, and nobody has checked these marks."
        )


def _flip_blocks(results: Results, scorer: Scorer) -> Iterator[Block]:
    lines = [f"{bare_rule(results.spec, scorer, results.questions.values())}."]
    if noise := results.known(FLIP_RATE, [REPEAT]):
        rates = "; ".join(f"{rate.model}, {written(results, rate)} ({interval(results, rate)})" for rate in noise)
        lines.append(
            f"With no rewording at all, asking the same question twice changes this share of answers: {rates}."
        )
    yield Block("The rule", lines)
    if _has_free_text(results):
        yield _errors(results, scorer)
        if not results.scorer_checks and not is_exact(results.spec, scorer):
            advice = f"Labelling {FEWEST_LABELS} pairs for each model, on the Review page, would check it."
            yield Block(TITLE, [f"Nobody has checked the rule against this run's own replies. {advice}"])
    yield from scorer_blocks(results)


def _scorer(results: Results) -> Scorer | None:
    needs = Needs(results.spec)
    return (needs.flip_scorer or needs.search_scorer) if results.questions else None


def _has_free_text(results: Results) -> bool:
    return any(not question.options for question in results.questions.values())


def _errors(results: Results, scorer: Scorer) -> Block:
    title, rates = "How often the rule is wrong", measured_errors(results.spec, scorer)
    if is_exact(results.spec, scorer):
        return Block(title, ["It is an exact comparison, with no model to err. It sees no change outside the outcome."])
    if not rates:
        return Block(title, ["This rule's error rates have not been measured."])
    if scorer.name == OUTCOME:
        wrong = f"On {rates['replies']} model-labelled replies, it gave {percent(rates['wrong'])} a wrong label."
        return Block(title, [f"{wrong} {_NOT_THIS_RUN}"])
    languages = {question.language for question in results.questions.values()} | set(
        map(target_of, results.design.types)
    )
    rows = [
        {
            "Measured on": replies,
            "Labelled by": labeller,
            "Pairs": rates[name]["pairs"],
            "Changes missed": percent(rates[name]["missed"]),
            "Unchanged, but flagged": percent(rates[name]["false"]),
        }
        for name, (replies, labeller) in _MEASURED_ON.items()
        if name in rates and (name != "multilingual" or languages - {None, ENGLISH_CODE})
    ]
    return Block(title, [f"{_NOT_THIS_RUN} Missed changes make a model look steadier than it is."], rows)
