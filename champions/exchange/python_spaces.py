"""The part of an exported champion that meets an environment: observations in, and actions out."""

from memgp.tasks.environments.spaces import Spaces

ACT = '''
    def act(self, observation):
        """The action for an observation, both as the environment has them."""
        return action_of(self.step(inputs_of(observation)))'''

_CHOICE = '''def action_of(output):
    """One of {count} actions, numbered from {start}."""
    return {offset}wrapped(output, {count})'''
_LEVERS = '''def action_of(output):
    """An array with a number for each output, kept within its bounds. NaN counts as 0."""
    import numpy

    bounded = zip({outputs}, {low}, {high})
    numbers = [min(high, max(low, 0.0 if math.isnan(value) else value)) for value, low, high in bounded]
    return numpy.array({numbers}, {dtype!a}).reshape({shape})'''


def space_functions(spaces: Spaces) -> list[str]:
    """`inputs_of` and `action_of`."""
    places = ("".join(f"[{key!a}]" for key in reading.path) for reading in spaces.readings)
    lines = ["def inputs_of(observation):", "    return [", *(f"        observation{at}," for at in places), "    ]"]
    return ["\n".join(lines), _action_function(spaces)]


def _action_function(spaces: Spaces) -> str:
    actions = spaces.actions
    if actions.count is not None:
        return _CHOICE.format(**actions.to_data(), offset=f"{actions.start} + " if actions.start else "")
    return _LEVERS.format(
        **actions.to_data(),
        outputs="output" if actions.outputs > 1 else "[output]",
        numbers="[math.floor(number + 0.5) for number in numbers]" if actions.whole else "numbers",
    )
