"""Small environments that need memory or a reward to read, with known best returns. It is a task file:

memgp train gym:SwappingBandit-v0 --task-file benchmarks/small_worlds.py --read-reward
"""

import gymnasium
from gymnasium import spaces


class SwappingBandit(gymnasium.Env):
    """100 pulls of two arms that pay 1 with odds 0.9 and 0.1. After each pull they swap with odds 0.03.

    The observation says nothing. Guessing earns 50, and knowing the better arm 90.
    """

    observation_space, action_space = spaces.Discrete(1), spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.better, self.pulls = int(self.np_random.integers(2)), 0
        return 0, {}

    def step(self, action):
        reward = float(self.np_random.random() < (0.9 if action == self.better else 0.1))
        if self.np_random.random() < 0.03:
            self.better = 1 - self.better
        self.pulls += 1
        return 0, reward, False, self.pulls == 100, {}


class Tiger(gymnasium.Env):
    """Kaelbling, Littman and Cassandra's tiger, behind door 1 or 2. Action 0 listens, and 1 or 2 opens that door.

    Listening costs 1, and names the tiger's door 85% of the time. Its door gives -100 and the other 10, and either ends
    the episode, as does the 30th step. Listening until one door leads by three earns about 5.2.
    """

    observation_space = action_space = spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.tiger, self.steps = int(self.np_random.integers(1, 3)), 0
        return 0, {}

    def step(self, action):
        self.steps += 1
        if action:
            return 0, -100.0 if action == self.tiger else 10.0, True, False, {}
        heard = self.tiger if self.np_random.random() < 0.85 else 3 - self.tiger
        return heard, -1.0, False, self.steps == 30, {}


class HeavenAndHell(gymnasium.Env):
    """Heaven (1) is at one end of the top row and hell (-1) at the other. Only the priest, P, says which is where.

        ? . . . ?
            .
            S
            . . P

    The agent sees its place and the priest's word, 0 unless it stands there. Actions 0 to 3 go north, east, south and
    west. An episode has at most 30 steps, and the best return is 1.
    """

    CELLS = frozenset([*((x, 3) for x in range(5)), (2, 2), (2, 1), (2, 0), (3, 0), (4, 0)])
    MOVES = ((0, 1), (1, 0), (0, -1), (-1, 0))
    START, PRIEST, ENDS = (2, 1), (4, 0), ((0, 3), (4, 3))

    observation_space = spaces.Dict({"x": spaces.Discrete(5), "y": spaces.Discrete(4), "word": spaces.Discrete(3)})
    action_space = spaces.Discrete(4)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.heaven, self.steps = self.START, int(self.np_random.integers(2)), 0
        return self.observation(), {}

    def step(self, action):
        (x, y), (east, north) = self.place, self.MOVES[action]
        if (x + east, y + north) in self.CELLS:
            self.place = (x + east, y + north)
        self.steps += 1
        if self.place in self.ENDS:
            return self.observation(), 1.0 if self.place == self.ENDS[self.heaven] else -1.0, True, False, {}
        return self.observation(), 0.0, False, self.steps == 30, {}

    def observation(self):
        return {"x": self.place[0], "y": self.place[1], "word": 1 + self.heaven if self.place == self.PRIEST else 0}


class BitRecall(gymnasium.Env):
    """Ten bits are shown, one a step, each with its position. Then a position is asked for, and its bit pays 1.

    Guessing earns 0.5.
    """

    BITS = 10

    observation_space = spaces.Dict(
        {"position": spaces.Discrete(BITS), "bit": spaces.Discrete(2), "asked": spaces.Discrete(2)}
    )
    action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.bits, self.wanted = self.np_random.integers(2, size=self.BITS), int(self.np_random.integers(self.BITS))
        self.steps = 0
        return self.observation(), {}

    def step(self, action):
        was_asked = self.steps == self.BITS
        self.steps += 1
        return self.observation(), float(was_asked and action == self.bits[self.wanted]), was_asked, False, {}

    def observation(self):
        if self.steps < self.BITS:
            return {"position": self.steps, "bit": int(self.bits[self.steps]), "asked": 0}
        return {"position": self.wanted, "bit": 0, "asked": 1}


for world in (SwappingBandit, Tiger, HeavenAndHell, BitRecall):
    gymnasium.register(f"{world.__name__}-v0", world)
