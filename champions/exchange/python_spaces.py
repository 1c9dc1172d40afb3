"""The part of an exported champion that meets an environment: observations in, and actions out."""

from memgp.tasks.environments.spaces import UNBOUNDED, Spaces

ACT = '''
    def act(self, observation, reward=None, action_masks=None):
        """The action for an observation, both as the environment has them. `reward` is the last step's."""
        return action_of(self.step(inputs_of(observation, reward)), action_masks)'''

_CHOICE = '''def action_of(output, action_masks=None):
    """One of {count} actions, numbered from {start}."""
    numbers = [int(wrapped(output, {count}))]
{masking}
    return {offset}numbers[0]'''
_LEVERS = '''def action_of(output, action_masks=None):
    """An array with a number for each output, kept within its bounds. NaN counts as 0."""
    import numpy

    bounded = zip({outputs}, {low}, {high})
    numbers = [min(high, max(low, 0.0 if math.isnan(value) else value)) for value, low, high in bounded]{rounding}
{masking}
    return numpy.array(numbers, {dtype!a}).reshape({shape})'''
_ROUNDING = "\n    numbers = [math.floor(number + 0.5) for number in numbers]"
_MASKING = """    if action_masks is not None:
        numbers = allowed(numbers, {ranges}, action_masks)"""
_NO_MASKING = """    if action_masks is not None:
        raise ValueError("this agent was trained without action masks")"""
_ALLOWED = '''def allowed(numbers, ranges, action_masks):
    """Where the masks forbid an action, the next one that they allow, going round after the last."""
    flags = [flag for part in action_masks for flag in (part if hasattr(part, "__len__") else [part])]
    chosen = []
    for number, values in zip(numbers, ranges):
        legal = [value for value, flag in zip(values, flags) if flag]
        chosen.append(next((value for value in legal if value >= number), legal[0]))
        flags = flags[len(values) :]
    return chosen'''


def space_functions(spaces: Spaces) -> list[str]:
    """`inputs_of` and `action_of`, and what they need."""
    return [_inputs_function(spaces), *([_ALLOWED] if spaces.masked else []), _action_function(spaces)]


def _inputs_function(spaces: Spaces) -> str:
    parts = ["observation" + "".join(f"[{key!a}]" for key in reading.path) for reading in spaces.readings]
    lines = ["def inputs_of(observation, reward=None):"]
    if spaces.reads_reward:
        lines += ['    if hasattr(reward, "item"):  # NumPy\'s', "        reward = reward.item()"]
        parts.append("reward or 0.0")
    listed = [*(f"        {part}," for part in parts), "    ]"]
    if all(reading.values for reading in spaces.readings):
        return "\n".join([*lines, "    return [", *listed])
    finite = f"    return [math.copysign({UNBOUNDED}, value) if math.isinf(value) else value for value in inputs]"
    return "\n".join([*lines, "    inputs = [", *listed, finite])


def _action_function(spaces: Spaces) -> str:
    actions = spaces.actions
    masking = _MASKING.format(ranges=actions.ranges) if spaces.masked else _NO_MASKING
    if actions.count is not None:
        offset = f"{actions.start} + " if actions.start else ""
        return _CHOICE.format(**actions.to_data(), offset=offset, masking=masking)
    return _LEVERS.format(
        **actions.to_data(),
        outputs="output" if actions.outputs > 1 else "[output]",
        rounding=_ROUNDING if actions.whole else "",
        masking=masking,
    )
