"""The Step screen's keys, in the order in which the footer finds room for them."""

from ..page import key
from .board import NODES, PICTURE, WHY
from .drawing import LEGEND

HELP = (
    f"One episode, a step at a time. In the bar and the sequence: {LEGEND}, ▪ asks for an answer, ✗ is a mistake and "
    "● a breakpoint; + is a reward and, in an environment, - a penalty. "
    "The highest bid wins, a tie goes to the earliest, and a NaN beats every number. ▸ marks the "
    "chosen item. Click a step to go to it, or an item to go to the step that wrote it. "
    "In a program of rules, ✓ marks those that fired, ▶ the last one run, and ● one with a breakpoint."
)

KEYS = [
    key("right", "move(1)", "Go one step forward", "step"),
    key("left", "move(-1)", "Go one step back"),
    key("down", "rule(1)", "Run the next rule", "rule"),
    key("up", "rule(-1)", "Go back by one rule"),
    key("f", "failing", "Go to the next failing episode, or the next wrong row of a file", "failing"),
    key("W", "worst", "In an environment, go to the episode with the lowest return", "worst episode"),
    key("m", "mistake(1)", "Go to the next mistake", "mistake"),
    key("M", "mistake(-1)", "Go to the previous mistake"),
    key("y", "blame", "Go to the step that is to blame for this mistake", "blame"),
    key("v", "compare", "Compare with another champion", "compare"),
    key("b", "breakpoints", "Set breakpoints", "break"),
    key("enter", "writer", "Go to the step that wrote the chosen item, or last changed the chosen value", "writer"),
    key("space", "play", "Play, or pause", "play"),
    key("backspace", "jump_back", "Go back to where the last jump began", "return"),
    key("right_square_bracket", "item(1)", "Choose the next item", "item"),
    key("left_square_bracket", "item(-1)", "Choose the previous item"),
    key("tab", "memory(1)", "Choose the next memory"),
    key("r", "run(1)", "Run forward to a breakpoint", "run"),
    key("R", "run(-1)", "Run back to a breakpoint"),
    key("e", "edit", "Edit the rule marked ▶ where it stands, or else the whole program", "edit"),
    key("E", "edit_all", "Edit all the rules as one text"),
    key("s", "switch_rule", "Switch the rule marked ▶ off, or on again", "rule off"),
    key("B", "break_at_rule", "Give the rule marked ▶ a breakpoint, or take it away", "break at rule"),
    key("a", "rename", "Give the memories names of your own", "name"),
    key("u", "undo", "Undo the last edit", "undo"),
    key("o", "options", "Change the depth, length, noise or seed", "options"),
    key("c", "counterexample", "Go to the verifier's counterexample", "counterexample"),
    key("t", "type", "Type a sequence of your own", "type"),
    key("n", "episode(1)", "Go to the next episode", "episode"),
    key("N", "episode(-1)", "Go to the previous episode"),
    key("g", "go_to", "Go to a step by its number", "go to"),
    key("pagedown", "move(10)", "Go ten steps forward"),
    key("pageup", "move(-10)", "Go ten steps back"),
    key("home", "move(-1000000)", "Go to the first step"),
    key("end", "move(1000000)", "Go to the last step"),
    key("plus,equals_sign", "speed(1)", "Play faster"),
    key("minus", "speed(-1)", "Play slower"),
    key("down", "line(1)", "Go to the next node, or run one instruction", "node"),
    key("up", "line(-1)", "Go to the previous node or instruction"),
    key("z", f"zoom({NODES!r})", "Give the nodes the whole screen, or not", "nodes"),
    key("Z", f"zoom({WHY!r})", "Give the reasons the whole screen, or not", "reasons"),
    key("p", f"zoom({PICTURE!r})", "Give the picture the whole screen, or not", "picture"),
    key("d", "parting(1)", "Go to where the two champions next part"),
    key("D", "parting(-1)", "Go to where they last parted"),
    key("w", "save_as", "Save the champion under a new name", "save"),
    key("x", "export", "Export the trace as CSV or JSON", "export"),
]
