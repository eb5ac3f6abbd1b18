import numpy as np
import pandas as pd

from tests.analyses.test_ranking import simulated_votes


def paper_sized_file():
    """400 graphs of 20 models: 80 questions in eight categories, with five wordings each."""
    votes = simulated_votes(0, np.random.default_rng(0).uniform(0.1, 0.45, 400))
    columns = {
        "question_id": votes["question"] // 5,
        "variant": votes["question"] % 5,
        "category": "c" + (votes["question"] // 50).astype(str),
    }
    return (
        votes[["model_a", "model_b"]]
        .assign(**columns, winner=np.where(votes["outcome"], "model_a", "model_b"))
        .to_csv(index=False)
        .encode()
    )


def arena_file(models, questions, per_question=None, votes=12_000, ties=0.1, spread=1.0, rare=0, seed=0):
    """Votes in eight categories, by Bradley and Terry's law. Each question draws its pairs from `per_question` of the
    models. `rare` of the models have two votes each, both won."""
    random, usual = np.random.default_rng(seed), models - rare
    truth, size = random.normal(0, spread, models), per_question or usual
    question = np.arange(votes) % questions
    entrants = random.random((questions, usual)).argsort(1)
    seat = random.integers(size, size=votes)
    first, second = entrants[question, seat], entrants[question, (seat + random.integers(1, size, votes)) % size]
    won = random.logistic(size=votes) < truth[first] - truth[second]
    winner = np.where(random.random(votes) < ties, "tie", np.where(won, "model_a", "model_b"))
    first[: 2 * rare], winner[: 2 * rare] = np.repeat(np.arange(usual, models), 2), "model_a"
    names = np.array([f"model-{at:03}" for at in range(models)])
    columns = {"question_id": question, "model_a": names[first], "model_b": names[second], "winner": winner}
    return pd.DataFrame(columns).assign(category=[f"c{at % 8}" for at in question]).to_csv(index=False).encode()
