"""Linear GP, as a method."""

from ...search.method import Method
from .program import LinearProgram

METHOD = Method(
    name="linear",
    agent=LinearProgram,
    size_unit="instructions",
    listing_title="Instructions",
    searches=dict.fromkeys(("tuned", "paper"), f"{__package__}.search:LinearSearch"),
    missing_searches={"as-published": "the linear GP paper published no scripts."},
    generations=lambda task: 250,
    population=125,
    kernel=f"{__package__}.tournaments:run_tournaments",
)
