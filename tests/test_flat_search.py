"""The searches for flat directions, the deep networks with flat tops, and the table of bounds."""

import json
import random
from dataclasses import replace

import pytest
from brute import kl

import symdbm
from symdbm import Cube, Distribution, cli, sizes
from symdbm.claims.universal import Universal
from symdbm.constructions.designs import certificate, flat_certificate
from symdbm.constructions.flat.recipes import Recipe, flat_recipe
from symdbm.constructions.schedule import reached
from symdbm.files.network_file import dumps
from symdbm.verify.flatness import flat_rule

DEPTHS = [1, 1, 1, 1, 2, 4, 5, 8, 12, 18, 30, 53, 87, 157, 278, 505, 915, 1684, 3063, 5601]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda line: (cli.run([*line.split(), "--json"]), json.loads(capsys.readouterr().out))


@pytest.mark.parametrize("n", range(1, 14))
def test_the_shipped_deep_networks_are_certified(n):
    result = symdbm.universal("dbm", n)
    assert result and result.network.sizes == (n,) * (DEPTHS[n - 1] + 1)


@pytest.mark.parametrize("n", [14, 15, 16])
def test_larger_recipes_have_a_flat_top_and_reach_the_cube(n):
    recipe = flat_recipe(Cube(n))
    top = symdbm.Network.of("rbm", [recipe.top.θ[1:, 1:]], [recipe.top.θ[1:, 0], recipe.top.θ[0, 1:]])
    assert flat_rule(top, recipe.top.states) and len(reached(recipe.schedule())) == 2**n


def test_a_deep_certificate_needs_its_whole_flat_set_and_no_more():
    net = certificate("dbn", Cube(6))
    flat = net.claim.flat
    outside = next(word for word in map(Cube(6).text, range(64)) if word not in flat)
    for edited in flat[1:], (*flat, outside), True, False:
        assert symdbm.check(net.claiming(Universal(flat=edited))).word == "rejected"
    assert symdbm.check(replace(net, W=net.W[1:], b=net.b[1:])).word == "rejected"


@pytest.mark.parametrize("kind", ["dbn", "dbm"])
@pytest.mark.parametrize("n", [2, 4, 5, 7, 10])
def test_build_makes_a_deep_network_under_a_flat_top(kind, n):
    rng = random.Random(n)
    for support in range(2**n), rng.sample(range(2**n), 2**n // 2):
        target = Distribution.on(Cube(n), {x: rng.randint(1, 99) for x in support})
        result = symdbm.build(kind, target, "1e-9", method="flat")
        assert result and set(result.network.sizes) == {n} and result.network.depth <= DEPTHS[n - 1]
        assert n > 5 or kl(target, result.network) <= 1e-9


@pytest.mark.parametrize(
    "options", ["rbm -n 1", "rbm -n 7 --hidden 17", "dbn -n 5 --starts 20", "dbm -n 7 --starts 20 --beam 8"]
)
def test_a_search_saves_a_certificate_and_a_recipe_that_says_how_to_repeat_it(options, run, tmp_path):
    code, found = run(f"search {options} -o c.json --recipe r.json")
    assert code == 0 == run("check c.json")[0]
    recipe = Recipe.loads((tmp_path / "r.json").read_text())
    assert dumps(flat_certificate(found["kind"], recipe)) == (tmp_path / "c.json").read_text()
    assert run(recipe.command.removeprefix("symdbm") + " --recipe again.json")[0] == 0
    assert (tmp_path / "again.json").read_text() == (tmp_path / "r.json").read_text()


def test_a_search_that_finds_nothing_is_undecided(run, tmp_path):
    code, found = run("search rbm -n 4 --hidden 3 --starts 20 -o c.json --recipe r.json")  # none exists
    assert code == 3 and "no start" in found["error"] and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("rbm -n 7 --hidden 15", "16 hidden units or more"),
        ("rbm -n 13", "12 visible units would fit"),
        ("rbm -n 4 --hidden 9999", "parameters"),
        ("rbm -n 0", "one or more"),
        ("rbm -n 4 --starts 0", "1 or more"),
        ("rbm -n 4 --seed -1", "0 or more"),
        ("rbm -n 4 --beam 2", "for a DBN"),
        ("dbn -n 4 --hidden 2", "for an RBM"),
        ("dbn -n 20 --beam 99", "32 would fit"),
        ("dbn -n 999999999", "20 units would fit"),
        ("dbn -n 4 -o same --recipe same", "file of its own"),
    ],
)
def test_a_search_refuses_bad_options(options, reason, run):
    code, found = run(f"search {options}")
    assert code == 2 and reason in found["error"]


def test_bounds_marks_where_the_two_sides_meet():
    rows = sizes.sizes(20)
    assert [row.depth_ours for row in rows] == DEPTHS
    assert [row.n for row in rows if row.units_exact] == [1, 2, 3, 4, 8, 9, 10, 11, 12]
    assert [row.n for row in rows if row.units_at_least_by == "certificate"] == [2, 3, 4]
    assert [(row.units_necessary, row.units_at_least) for row in rows[2:5]] == [(1, 3), (3, 4), (5, 5)]


def test_a_lower_bound_that_is_not_proved_is_not_shown(monkeypatch):
    monkeypatch.setitem(sizes.HARD_SUPPORTS, 3, "000 001 010 100")
    row = sizes.sizes(3)[-1]
    assert (row.units_at_least, row.units_at_least_by, row.units_exact) == (1, "parameter count", False)
