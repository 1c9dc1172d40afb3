"""The table of methods: a new kind of agent or a new search is entered here."""

from memgp.tasks.errors import unknown

from .agent import Agent
from .learner import Learner
from .linear.program import LinearProgram
from .neat.network import Network
from .settings import Settings
from .trees.team import Team

_AGENTS: dict[str, type[Agent]] = {"trees": Team, "neat": Network, "linear": LinearProgram}


def agent_type(method: object) -> type[Agent]:
    if not isinstance(method, str) or method.lower() not in _AGENTS:
        raise unknown("method", method, _AGENTS)
    return _AGENTS[method.lower()]


def learner_type(settings: Settings) -> type[Learner]:
    # Imported here, so that opening a champion loads no training code.
    if settings.method == "neat":
        from .neat.search import NeatSearch

        return NeatSearch
    if settings.method == "linear":
        from .linear.search import LinearSearch

        return LinearSearch
    from .trees.paper import PaperSearch, PublishedSearch
    from .trees.tuned import TunedSearch

    searches: dict[str, type[Learner]] = {
        "tuned": TunedSearch,
        "paper": PaperSearch,
        "as-published": PublishedSearch,
    }
    return searches[settings.search]
