import numpy as np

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
