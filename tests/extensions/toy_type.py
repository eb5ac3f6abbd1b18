"""A type in a family of its own."""

from core.variants.perturbation import Family, Perturbation


def exclaim(passage, random, tools):
    yield f"{passage.text}!!"


EXCLAIMED = Perturbation(
    "exclaimed",
    "exclamations",
    Family("tone", "Tone", checked=False, pool_title="changes of tone"),
    "Adds two marks.",
    caveat="Nobody exclaims so much.",
    rules=exclaim,
)
