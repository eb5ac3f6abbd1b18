"""The command that ranks models from a file of verdicts."""

import math
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .options import Column, Encoding, HeaderRow, Json, Separator, named_columns
from .output import print_json, warn

Verdicts = Annotated[Path, typer.Argument(metavar="VERDICTS", help="Columns: model_a, model_b, winner, question_id.")]
Keep = Annotated[int | None, typer.Option(min=1, metavar="K", help="Graphs that top_k keeps in each category.")]
Reference = Annotated[Path | None, typer.Option(metavar="FILE", help="A ranking to measure the distance to.")]


def rank(
    verdicts: Verdicts,
    keep: Keep = None,
    reference: Reference = None,
    column: Column = None,
    mu: Annotated[float, typer.Option(min=0, max=1000, help="The weight of a 4-cycle in a graph's score.")] = 1.0,
    seed: int = 0,
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    as_json: Json = False,
) -> None:
    """Rank models from a file of verdicts. Loads no model."""
    from ..analyses.ranking.analysis import ranking_blocks
    from ..analyses.ranking.cautions import ranking_warnings
    from ..analyses.ranking.ranking import Ranking
    from ..analyses.ranking.votes import file_votes
    from ..readers.contestants import REFERENCE, read_reference
    from ..readers.grid import Hints
    from ..readers.table import open_table
    from ..readers.unused import about_unused_fields
    from ..readers.verdicts import verdict_warnings
    from ..spec import RankingSpec
    from .summary import print_blocks

    columns = dict(named_columns(column, "winner=Preferred"))
    if math.isnan(mu):
        raise InputError("--mu: nan is not a number. Give one from 0 to 1000.")
    table = open_table(verdicts, Hints(encoding, separator, header_row))
    standings, about_reference = None, []
    if reference:
        listed = open_table(reference, Hints(encoding))
        standings, about_reference = read_reference(listed), [*listed.warnings, *about_unused_fields(listed, REFERENCE)]
    settings = RankingSpec(keep=keep, mu=mu, reference=standings)
    ranking = Ranking(file_votes(table, columns), settings, seed)
    cautions = list(ranking_warnings(ranking))
    if ranking.votes.empty:
        raise InputError(f"{table.name}: {' '.join(cautions)} Give verdicts on pairs of different models.")
    warnings = [*table.warnings, *verdict_warnings(table, columns), *about_reference, *cautions]
    if as_json:
        print_json(ranking.to_json(warnings))
    else:
        print_blocks(ranking_blocks(ranking))
        warn(warnings)
