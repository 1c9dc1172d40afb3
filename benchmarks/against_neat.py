"""CPU time of whole NEAT runs, against the same runs with neat-python's own genes, species and evaluation.

python benchmarks/against_neat.py [SEEDS]
"""

import sys
import time

import neat
import numpy as np

from memgp.engine import Settings
from memgp.engine.papers.neat.search import NeatSearch
from memgp.engine.search.run import Run
from memgp.tasks import Recall

TASK = Recall(depth=4)


class PlainSearch(NeatSearch):
    def __init__(self, assignment):
        super().__init__(assignment)
        self.config.species_set_type = neat.DefaultSpeciesSet
        self.config.genome_config.node_gene_type = neat.genes.DefaultNodeGene
        self.config.genome_config.connection_gene_type = neat.genes.DefaultConnectionGene
        self.episodes = [list(zip(e.inputs.tolist(), e.actions.tolist(), strict=True)) for e in assignment.training]

    def _score(self, genomes, config):
        for _, genome in genomes:
            network, right = neat.nn.RecurrentNetwork.create(genome, config), 0
            for episode in self.episodes:
                network.reset()
                for inputs, wanted in episode:
                    bids = network.activate(inputs)
                    if bids.index(max(bids)) != wanted:
                        break
                    right += 1
            genome.fitness = 100 * right / sum(map(len, self.episodes))
        self._fitness = np.array([genome.fitness for _, genome in genomes])
        if self._fitness.max() > self._champion_fitness:
            self._champion = self.network(genomes[self._fitness.argmax()][1])
            self._champion_fitness = self._fitness.max()


def timed(seed, plain, generations=None):
    started = time.process_time()
    run = Run(TASK, Settings(method="neat", search="paper", seed=seed, generations=generations))
    if plain:
        run.learner = PlainSearch(run.assignment)
    list(run)
    return time.process_time() - started, run.curve


timed(0, plain=False, generations=1)  # start-up is not counted
totals = np.zeros(2)
for seed in range(int(sys.argv[1]) if sys.argv[1:] else 3):
    (ours, our_curve), (theirs, their_curve) = timed(seed, plain=False), timed(seed, plain=True)
    totals += ours, theirs
    print(
        f"seed {seed}: {len(our_curve.best)} generations, memgp {ours:.1f} s, neat-python {theirs:.1f} s, "
        f"{'the same' if our_curve == their_curve else 'another'} curve",
        flush=True,
    )
print(f"{TASK}: {totals[1] / totals[0]:.1f} times")
