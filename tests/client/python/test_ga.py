"""Genetic algorithms."""

import itertools
import time

import numpy as np
import pytest

import lkd

CENTRE = np.array([1.0, -2.0, 30.0])
BOUNDS = [(0, 5), (-5, 0), (20, 40)]


def distance(genomes):
    return ((genomes - CENTRE) ** 2).sum(axis=-1)


def test_a_python_fitness_leads_to_its_optimum(lk):
    best = lk.ga(distance, bounds=BOUNDS, generations=60, size=128)
    assert np.allclose(best.genome, CENTRE, atol=0.02) and best.generation == 60
    assert best.fitness == distance(best.genome)
    at_once = lk.ga(distance, vectorized=True, bounds=BOUNDS, generations=60, size=128)
    assert np.array_equal(at_once.genome, best.genome)


@pytest.mark.parametrize(
    "stops",
    [
        {},
        {"generations": 0},
        {"generations": 0, "stall": 9},
        {"generations": 7},
        {"target": 35},
        {"stall": 3},
    ],
)
def test_a_python_fitness_stops_where_the_same_built_in_one_does(lk, stops):
    common = {"genes": 40, "size": 16, "seed": 5}
    own, built_in = lk.population(genome="bits", goal="maximise", **common), lk.population("onemax", **common)
    for _ in range(2):
        got, wanted = own.evolve(np.sum, **stops), built_in.evolve(**stops)
        assert got[1:] == wanted[1:] and np.array_equal(got.genome, wanted.genome)


def test_arithmetic_on_bits_does_not_wrap(lk):
    best = lk.ga(lambda bits: (2 * bits - 1).sum(), genome="bits", genes=8, goal="maximize", generations=20)
    assert best.fitness == 8 and best.genome.all()


def test_a_budget_ends_a_python_fitness(lk):
    best = lk.ga(lambda genome: time.sleep(0.01) or 0, genes=1, size=2, bounds=(0, 1), budget_us=100_000)
    assert 0 <= best.generation < 5


def test_an_exception_in_the_fitness_leaves_the_population_usable(lk):
    population = lk.population(bounds=BOUNDS, size=8)
    with pytest.raises(ZeroDivisionError):
        population.evolve(lambda genome: 1 // 0)
    with pytest.raises(ValueError, match=r"fitness has the shape \(8, 3\)"):
        population.evolve(lambda genome: genome)
    with pytest.raises(TypeError, match="fitness must be an array of numbers"):
        population.evolve(lambda genome: None)
    assert population.evolve(distance, generations=2).generation == 2


def test_asking_and_telling_by_hand(lk):
    population = lk.population(genes=4, size=10, genome="integers", bounds=(-3, 3), history=8)
    with pytest.raises(ValueError, match="ask before each tell"):
        population.tell(np.zeros(10))
    genomes = population.ask()
    assert genomes.shape == (10, 4) and genomes.dtype == "i4" and abs(genomes).max() <= 3
    assert population.tell(np.arange(10)[::-1]) == 0
    assert np.array_equal(population.best().genome, genomes[9])
    assert np.array_equal(population.individuals()[0], genomes)
    assert population.history().tolist() == [(0, 0, 4.5, 8.25, 9)]


def test_an_option_of_zero_means_zero(lk):
    population = lk.population("sphere", genes=3, size=16, mutation_rate=0, crossover_rate=0, elites=0)
    population.evolve(generations=0)
    founders = set(map(bytes, population.individuals()[0]))
    population.evolve(generations=3)
    assert set(map(bytes, population.individuals()[0])) < founders


def test_a_tour_is_the_shortest_and_a_checkpoint_goes_on_alike(lk, rng, tmp_path):
    distances = np.asfortranarray(rng.integers(1, 1000, (7, 7)))
    lengths = [
        distances[tour, np.roll(tour, -1)].sum() for tour in map(list, itertools.permutations(range(7)))
    ]
    population = lk.population("tsp", distances=distances, size=64)
    population.evolve(generations=2)
    population.save(tmp_path / "tours")
    resumed = lk.load_population(tmp_path / "tours", distances=distances)
    best = population.evolve(generations=30)
    assert best.fitness == min(lengths) == distances[best.genome, np.roll(best.genome, -1)].sum()
    resumed.evolve(generations=30)
    assert np.array_equal(resumed.individuals()[0], population.individuals()[0])


def test_a_genome_is_put_in(lk):
    population = lk.population("sphere", genes=2, size=8, dtype="f4")
    with pytest.raises(ValueError, match="genome 1 is out of bounds"):
        population.put([[0, 0], [0, 99]])
    population.put([0, 0])
    assert population.evolve(generations=0).fitness == 0


def test_a_kernel_is_the_fitness(lk):
    lk.load_source(
        "nearness",
        "#include <lk_module.h>\n"
        'LK_KERNEL(gap, (i), "", LK_READ_ARRAY(double, genomes, ""), LK_WRITE(double, fitness, ""),'
        ' LK_REAL(to, ""))\n'
        "{ fitness[i] = fabs(genomes[i] - to); }",
    )
    population = lk.population(genes=1, bounds=(0, 10))
    assert population.plan("gap", {"to": lkd.Input(0)}, generations=20).run(7.0).results["generation"] == 20
    assert population.best().genome[0] == pytest.approx(7, abs=0.01)
    lk.unload_module("nearness")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"bounds": (0, 1)}, "number of `genes`"),
        ({"genes": 9, "bounds": BOUNDS}, "9 genes, but bounds or distances for 3"),
        ({"bounds": np.ones((2, 3))}, "bounds has the shape"),
        ({"genes": 2, "bounds": (0, 0)}, "nothing to search"),
        ({"distances": np.ones((3, 3))}, "distances holds float64"),
        ({"distances": np.ones((3, 2), int)}, "distances has the shape"),
        ({"bounds": BOUNDS, "elites": -1}, "elites"),
        ({"bounds": BOUNDS, "elitism": 1}, "no option 'elitism'"),
        ({"bounds": BOUNDS, "goal": "up"}, "minimise, maximise"),
        ({"bounds": BOUNDS, "generations": -1}, "generations"),
        ({"bounds": BOUNDS, "stall": 0}, "stall"),
    ],
)
def test_a_bad_problem_is_refused(lk, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        lk.ga(distance, **options)
