import json
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
import sympy
from sympy import Rational, exp, pi, sqrt

from symdbm import InputError, universal
from symdbm.proofs import ids, prove
from symdbm.steps import (
    Family,
    Rejected,
    Stage,
    cases,
    cite,
    each_layer,
    each_unit,
    earlier,
    family,
    identity,
    illustration,
    inequality,
    pairs,
    part,
    printed,
    reach,
    reaches,
    reader,
    share,
    shares,
    size,
    stages,
    statement,
    states,
    subsets,
    tuples,
    units,
    within,
)

a, c, t = sympy.symbols("a c t", positive=True)
x, y = sympy.symbols("x y", real=True)
n = size("n")
TINY = Rational(1, 10**200)


@pytest.mark.parametrize(
    "make",
    [
        lambda: cases("", lambda n: x > n, n=[1]),
        lambda: cases("", lambda n: pi > n, n=[1]),
        lambda: cases("", lambda n: n, n=[1]),
        lambda: cases("", lambda n: None, n=[1]),
        lambda: cases("", lambda p: p > 0, p=[0.5]),
        lambda: reaches("", universal("rbm", 2).network, []),
    ],
)
def test_what_is_no_claim_is_refused(make):
    with pytest.raises(InputError):
        make()


def test_a_case_cannot_hide_a_step_that_failed():
    def open_():
        return inequality("", sympy.erf(x), "<", 1)

    for check in (
        lambda n: not open_(),
        lambda n: all([open_()]),
        lambda n: not reaches("", Family.of("rbm", [[[0]]], [[t], [0]], t)),
        lambda n: [identity("", 1, 2), identity("", 1, 1)][-1],
    ):
        assert cases("", check, n=[1]).verdict == "undecided"
    assert "left side is 1" in cases("", lambda n: all([identity("", n, 2)]), n=[1]).witness
    unsure = cases("", lambda n: n == 1, n=[1, 2], where=lambda n: n == 1 or bool(open_()))
    assert unsure.verdict == "undecided"
    assert cases("", lambda n: n == 1, n=[1, 2], where=lambda n: n == 1).details == (
        "1 case; the hypothesis leaves out 1",
    )


def test_nothing_is_no_proof():
    assert not identity("", [], [])
    assert not cases("", lambda n: True, n=[])
    assert not cases("", lambda n: True, n=[1], where=lambda n: False)
    assert not cases("", lambda n: cite("", ""), n=[1])
    assert not stages("", [], 1, 1)


def test_cases_count_as_all_only_if_they_are():
    def scope(**domains):
        return cases("", lambda *case: True, **domains).scope

    assert (
        scope(n=range(1, 4), S=lambda n: subsets(states(n)), unit=lambda n, S: units(n))
        == "all cases at n = 1 to 3"
    )
    assert scope(S=subsets(states(3), 2)) == "all cases at units of S = 3, members of S = 2"
    assert scope(k=[1, 2], S=lambda k: subsets(states(3), k)).count("members") == 0
    assert scope(S=tuples(subsets(units(3), 2), 1, repeats=False)) == (
        "all cases at units of S = 3, inner members of S = 2, different members of S = 1"
    )
    assert scope(n=[3], S=lambda n: subsets(["000", "111"])) == "these instances"
    assert scope(n=[3], seed=range(9)) == "all cases at n = 3, seed = 0 to 8"
    assert scope() == "these instances"
    direction = universal("dbm", 3).network
    assert cases("", lambda n: reaches("", direction), n=[3]).scope == "all targets at n = 3"
    assert cases("", lambda n: reaches("", direction), n=[3, 4]).scope == "all targets at n = 3"
    assert cases("", lambda S: reaches("", direction, S), S=[["000"]]).scope == "these instances"
    both = cases("", lambda n: within("", direction, [1] * 8, 9) and reaches("", direction), n=[3])
    assert both and both.scope == "these instances"
    assert cases("", lambda n, pair: True, n=[2, 3], pair=pairs).details == ("16 cases",)
    assert cases("", lambda n, s: s != "10", n=[1, 2], s=states).witness == "n = 2, s = 10"
    assert cases("", lambda n, m: (n, m) != (2, 1), n=[1, 2], m=iter([1])).verdict == "refuted"


def test_kernel_steps():
    W, b = [[2, 0], [1, 2]], [-1, -1]
    assert share(W, b, ["00", "10"]) == {"00", "10", "11"}
    assert shares("", W, b, ["10"], ["10", "11"])
    missing = shares("", W, b, ["00", "10"], states(2))
    assert missing.verdict == "undecided" and "01 is not reached" in missing.witness
    with pytest.raises(Rejected):
        share([[0, 0], [0, 0]], [0, 0], ["00"])
    assert not shares("", [[0, 0], [0, 0]], [0, 0], ["00"], ["00"])
    assert reaches("", universal("rbm", 4).network)
    corner = Family.of("rbm", [[[0], [0]]], [[-t, x], [-t]], t)
    assert reach(corner) == {"00", "01"} and not reaches("", corner)


def test_distances():
    f = Family.of("rbm", [[[0]]], [[t], [0]], t)
    assert within("", f.at(20), {"1": 1}, "2.062e-9")
    assert within("", f.at(20), {"1": 1}, "2.061e-9").verdict == "refuted"
    # 1/(1 + e^200)
    step = stages("", [Stage("one", f)], 200, "1.39e-87", digits=25)
    assert step and str(sympy.N(1 / (1 + exp(200)), 40))[:24] in step.details[0]
    assert stages("", [Stage("one", f)], 200, "1.38e-87").verdict == "refuted"
    assert stages("", [Stage("one", f, 0, [TINY, 1 - TINY])], 200, 1).verdict == "refuted"
    target = [1, 2, 0, 4, 5, 6, 7, 8]
    assert len(stages("", each_unit(family("rbm", target, "pairs")), 30, "1e-9").details) == 4
    assert stages("", each_layer(family("dbn", target, "gray")), 30, "1e-9")


def outcome(*steps, **options):
    return statement("title", **options)(lambda: steps)()


def test_verdict_and_scope_come_from_the_steps():
    good, bad, open_ = identity("", n, n), identity("", n, 1), inequality("", sqrt(x), ">=", 0)
    small, fact = identity("", 1, 1), cite("a fact", "a paper")
    for steps, verdict, scope in [
        ((), "undecided", "no checked step"),
        ((fact, illustration(small)), "undecided", "no checked step"),
        ((reader("plainly"),), "incomplete", "no checked step"),
        ((good, reader("plainly")), "incomplete", "all sizes"),
        ((small, part("the count", good)), "proved", "the count for all sizes; these instances"),
        ((good, fact), "proved", "all sizes"),
        ((good, identity("", x, x)), "proved", "all parameters"),
        ((good, small), "proved", "these instances"),
        ((good, illustration(small)), "proved", "all sizes"),
        ((small, illustration(good)), "proved", "these instances"),
        ((good, illustration(identity("", 1, 2))), "refuted", "all sizes"),
        ((good, open_), "undecided", "all parameters"),
        ((open_, bad), "refuted", "all parameters"),
        ((printed(bad), good), "refuted", "mended: all sizes"),
        ((printed(bad), bad), "undecided", "mended: all sizes"),
        ((printed(good), good), "undecided", "mended: all sizes"),
        ((printed(bad),), "undecided", "no checked step"),
    ]:
        found = outcome(*steps)
        assert (found.verdict, found.scope, bool(found)) == (verdict, scope, verdict == "proved")


def test_what_a_result_rests_on_is_passed_down():
    @statement("first")
    def first():
        yield cite("a fact", "a paper")
        yield identity("", x, x)

    @statement("second")
    def second():
        yield cases("", lambda n: earlier(first), n=[1])

    @statement("false")
    def false():
        yield identity("", x, y)

    found = outcome(earlier(second), identity("", n, n))
    assert (found.cited, found.depends) == (("a fact (a paper)",), ("second", "first"))
    assert found and found.scope == "all parameters at n = 1"
    assert first and not false and first() is first()
    assert outcome(earlier(false)).verdict == "undecided"


def test_a_broken_statement_is_an_error():
    @statement("forgets")
    def forgets():
        yield identity("kept", x, x)
        identity("lost", x, y)

    @statement("circular")
    def circular():
        yield earlier(circular)

    for broken, cause in (forgets, "lost"), (circular, "itself"), (lambda: outcome(True), "not a step"):
        with pytest.raises(InputError, match=cause):
            broken()


def test_text_stays_text():
    found = outcome(identity("<script>$x$", x, x), cite("<img>", "<a>"))
    assert not any(tag in found._repr_html_() for tag in ("<script", "<img", "<a>"))
    assert pickle.loads(pickle.dumps(found)) == found
    assert json.loads(json.dumps(found.to_json()))["steps"][1]["verdict"] == "cited"


HEAD = "from symdbm.steps import *\n@statement('mine')\ndef proof(digits):\n"
MAIN = "if __name__ == '__main__':\n    proof.main()\n"


def test_the_runner(tmp_path, capsys):
    path = tmp_path / "my_lemma.py"
    path.write_text(HEAD + "    print('noise')\n    yield identity('', digits, 15)\n" + MAIN)
    names = ["M_Proposition_7", path]
    found = prove(names)
    assert [(x.id, x.verdict) for x in found] == [("m-proposition-7", "proved"), ("my-lemma", "proved")]
    assert not capsys.readouterr().out
    assert not prove([path], digits=16)[0]
    with ProcessPoolExecutor(2) as pool:
        assert prove(names, executor=pool) == found
    assert ids().index("m-proposition-9") + 1 == ids().index("m-proposition-10")
    with pytest.raises(InputError, match="nearest are m-theorem-1"):
        prove(["m-theorm-1"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "    yield 1 / 0\n", "line 4: ZeroDivisionError"),
        (HEAD + "    yield (\n", "line 4: SyntaxError"),
        (HEAD + "    yield identity('', 0.5, 1)\n", "line 4: .*float"),
        ("raise SystemExit(0)\n", "line 1: SystemExit"),
        ("from symdbm.proofs.montufar.m_proposition_7 import proof\n", "no statement"),
    ],
)
def test_a_bad_script_is_bad_input(tmp_path, text, message):
    (tmp_path / "bad.py").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.py.*{message}"):
        prove([str(tmp_path / "bad.py")])


def test_a_script_runs_alone(tmp_path):
    (tmp_path / "own.py").write_text(HEAD + "    yield identity('', 1, 2)\n" + MAIN)
    run = subprocess.run([sys.executable, tmp_path / "own.py"], capture_output=True, text=True)
    assert run.returncode == 1 and "refuted" in run.stdout
