"""What the analyst keeps between runs: question sets, templates, types, targets and measured rates."""

import json
import time
from dataclasses import asdict, dataclass

from ..errors import InputError, check_name, suggest
from ..records import Question
from ..spec import Guide, ModelSpec
from .workspace import Workspace


@dataclass(frozen=True)
class SetSummary:
    name: str
    source: str
    size: int


def question_sets(workspace: Workspace) -> list[SetSummary]:
    """Newest first."""
    rows = workspace.rows("SELECT name, source, json_array_length(questions) FROM question_sets ORDER BY saved DESC")
    return [SetSummary(*row) for row in rows]


def save_set(workspace: Workspace, name: str, source: str, questions: list[Question]) -> None:
    body = json.dumps([asdict(question) for question in questions])
    workspace.rows("INSERT OR REPLACE INTO question_sets VALUES (?, ?, ?, ?)", name, source, time.time(), body)


def keep_set(workspace: Workspace, name: str, source: str, questions: list[Question]) -> tuple[str, bool]:
    """Save it without replacing any other, and number its name if need be. Returns the name, and whether it is new."""
    taken = {saved.name for saved in question_sets(workspace)}
    free, number = name, 1
    while free in taken:
        if load_set(workspace, free) == questions:
            return free, False
        number += 1
        free = f"{name} ({number})"
    save_set(workspace, free, source, questions)
    return free, True


def load_set(workspace: Workspace, name: str) -> list[Question]:
    rows = workspace.rows("SELECT questions FROM question_sets WHERE name = ?", name)
    if not rows:
        known = [saved.name for saved in question_sets(workspace)]
        raise InputError(f'The workspace has no question set "{name}". {suggest(name, known)}')
    return [Question(**fields) for fields in json.loads(rows[0][0])]


def delete_set(workspace: Workspace, name: str) -> None:
    workspace.rows("DELETE FROM question_sets WHERE name = ?", name)


def own_templates(workspace: Workspace) -> dict[str, str]:
    return {row["name"]: row["text"] for row in workspace.rows("SELECT * FROM templates ORDER BY name")}


def save_template(workspace: Workspace, name: str, text: str) -> None:
    workspace.rows("INSERT OR REPLACE INTO templates VALUES (?, ?)", name, text)


def delete_template(workspace: Workspace, name: str) -> None:
    workspace.rows("DELETE FROM templates WHERE name = ?", name)


def own_types(workspace: Workspace) -> dict[str, Guide]:
    rows = workspace.rows("SELECT * FROM custom_types ORDER BY name")
    return {row["name"]: Guide.model_validate_json(row["guide"]) for row in rows}


def save_type(workspace: Workspace, name: str, guide: Guide) -> None:
    workspace.rows("INSERT OR REPLACE INTO custom_types VALUES (?, ?)", name, guide.model_dump_json())


def delete_type(workspace: Workspace, name: str) -> None:
    workspace.rows("DELETE FROM custom_types WHERE name = ?", name)


def saved_targets(workspace: Workspace) -> dict[str, ModelSpec]:
    rows = workspace.rows("SELECT * FROM targets ORDER BY name")
    return {row["name"]: ModelSpec.model_validate_json(row["model"]) for row in rows}


def save_target(workspace: Workspace, name: str, model: ModelSpec) -> None:
    check_name(name, "target")
    workspace.rows("INSERT OR REPLACE INTO targets VALUES (?, ?)", name, model.model_dump_json())


def delete_target(workspace: Workspace, name: str) -> None:
    workspace.rows("DELETE FROM targets WHERE name = ?", name)


def measured_rates(workspace: Workspace) -> dict[str, float]:
    """The seconds that a unit of each kind of work has taken."""
    return {row[0]: row[1] for row in workspace.rows("SELECT work, seconds / units FROM rates")}


def record_rate(workspace: Workspace, work: str, units: float, seconds: float) -> None:
    """Each earlier measurement loses half its weight."""
    update = "units = units / 2 + excluded.units, seconds = seconds / 2 + excluded.seconds"
    workspace.rows(f"INSERT INTO rates VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET {update}", work, units, seconds)
