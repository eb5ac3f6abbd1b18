"""Why Hugging Face did not give a model or a data set, in words."""

from typing import NamedTuple

from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, HFValidationError

from .errors import InputError, shorten


class Repository(NamedTuple):
    noun: str
    locally: str
    address: str
    example: str
    instead: str


MODEL = Repository(
    "model", "folder", "https://huggingface.co", "google/flan-t5-base", "choose a model that is already here"
)
DATA_SET = Repository("data set", "file", "https://huggingface.co/datasets", "cais/mmlu", "upload its file")


def refusal(kind: Repository, name: str, error: Exception) -> InputError:
    subject = f'The {kind.noun} "{shorten(name)}"'
    if isinstance(error, GatedRepoError):
        return InputError(
            f'{subject} is gated. Accept its terms at {kind.address}/{name}, then sign in with "hf auth login" or set '
            "HF_TOKEN."
        )
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if isinstance(error, HFValidationError) or status in (401, 403, 404):
        return InputError(
            f"{subject} is not a {kind.locally} here, and Hugging Face has no {kind.noun} of that name that is open to "
            f'you. Check the spelling, as in {kind.example}. For a private one, sign in with "hf auth login".'
        )
    return InputError(
        f"{subject} is not on this machine and could not be downloaded ({shorten(error, 160)}). Check the network "
        f"and the free disk space, or {kind.instead}."
    )
