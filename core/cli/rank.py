"""The command that ranks models from a file of verdicts."""

import math
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError, shorten
from .options import Encoding, Json
from .output import print_json, warn

Verdicts = Annotated[Path, typer.Argument(metavar="VERDICTS", help="Columns: model_a, model_b, winner, question_id.")]
Keep = Annotated[int | None, typer.Option(min=1, metavar="K", help="Graphs that top_k keeps in each category.")]
Reference = Annotated[Path | None, typer.Option(metavar="FILE", help="A ranking to measure the distance to.")]
Column = Annotated[list[str] | None, typer.Option(metavar="FIELD=NAME", help="Where a field is. May be repeated.")]


def rank(
    verdicts: Verdicts,
    keep: Keep = None,
    reference: Reference = None,
    column: Column = None,
    mu: Annotated[float, typer.Option(min=0, max=1000, help="The weight of a 4-cycle in a graph's score.")] = 1.0,
    seed: int = 0,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Rank models from a file of verdicts. Loads no model."""
    from ..analyses.ranking.analysis import ranking_blocks
    from ..analyses.ranking.cautions import ranking_warnings
    from ..analyses.ranking.ranking import Ranking
    from ..analyses.ranking.votes import file_votes
    from ..readers.contestants import read_reference
    from ..readers.table import open_table
    from ..spec import RankingSpec
    from .summary import print_blocks

    if odd := [given for given in column or [] if "=" not in given]:
        raise InputError(f'--column: "{shorten(odd[0])}" names no field. Write it like winner=Preferred.')
    if math.isnan(mu):
        raise InputError("--mu: nan is not a number. Give one from 0 to 1000.")
    table = open_table(verdicts, encoding=encoding)
    columns = dict(given.split("=", 1) for given in column or [])
    standings = read_reference(open_table(reference, encoding=encoding)) if reference else None
    settings = RankingSpec(keep=keep, mu=mu, reference=standings)
    ranking = Ranking(file_votes(table, columns), settings, seed)
    cautions = list(ranking_warnings(ranking))
    if ranking.votes.empty:
        raise InputError(f"{table.name}: {' '.join(cautions)} Give verdicts on pairs of different models.")
    warnings = [*table.warnings, *cautions]
    if as_json:
        print_json(ranking.to_json(warnings))
    else:
        print_blocks(ranking_blocks(ranking))
        warn(warnings)
