"""An analysis that counts the distinct answers."""

from core.analyses.analysis import Analysis, Block, Finding


class Variety(Analysis):
    name, about, link = "variety", "How many answers there are.", "The answers"

    @classmethod
    def check(cls, spec, questions):
        yield f"Variety is rough on {len(questions)} questions."

    @property
    def answers(self):
        return sorted(set(self.run.responses["answer"]))

    def findings(self):
        yield Finding(f"There are {len(self.answers)} different answers.", analysis=self.name)

    def blocks(self):
        yield Block("All the answers", self.answers)

    def exports(self):
        return {"answers_given": [{"answer": answer} for answer in self.answers]}

    def to_json(self):
        return {"variety": self.answers}
