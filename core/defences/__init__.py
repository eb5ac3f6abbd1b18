"""The registry of defences: what may be done to a question before the model sees it."""

from ..registry import Registry
from .defence import Defence
from .normalise import NORMALISE
from .restate import RESTATE
from .vote import VOTE

DEFENCES: Registry[Defence] = Registry(Defence)
DEFENCES.register(NORMALISE, RESTATE, VOTE)
