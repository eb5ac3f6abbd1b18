"""A metric, with a threshold: how often a reply is long."""

from core.analyses.metric import Metric, Threshold


def long_replies(run):
    return run.responses.assign(long=run.responses["answer"].astype(str).str.len() > 5)


WORDINESS = Metric(
    "wordiness",
    "Wordiness",
    "The share of replies of over five letters.",
    lambda run, where: run.mean(long_replies, "long", where),
    analysis="stability",
    thresholds=[Threshold("most_wordiness", "Most long replies, in %", "at most {}% of replies long")],
    compared="yes",
)
