"""Pictures show the right data, in the same bytes every time."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

import symdbm
from symdbm import Cube, Distribution, InputError, LimitError, Network, Variable, cli, pictures
from symdbm.constructions.schedules import universal_schedule

LAWN = str(Path(__file__).parents[1] / "examples" / "lawn.csv")


@pytest.fixture
def matplotlib(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return pytest.importorskip("matplotlib")


def line(axes, label):
    return next(line for line in axes.lines if line.get_label() == label)


def test_a_cover_joins_neighbours_of_the_support(matplotlib):
    figure = pictures.cover({"000": 1, "010": 1, "100": 1, "111": 1})
    (axes,) = figure.axes
    assert len(axes.texts) == 8 and "3 (the least)" in figure.get_suptitle()
    ends = [
        min(axes.texts, key=lambda text: math.dist(text.get_position(), point)).get_text()
        for point in line(axes, "block").get_xydata()
        if not math.isnan(point[0])
    ]
    assert ends in (["000", "010"], ["000", "100"])
    assert {text.get_text() for text in axes.texts if text.get_color() == "white"} == {"010", "100", "111"}
    assert len(pictures.cover({"0" * 40: 1, "1" * 40: 1}).axes[0].texts) == 2


@pytest.mark.parametrize(("cube", "method"), [(Cube(4), "gray"), (Cube(7), "stars"), (Cube(3, 3), "gray")])
def test_a_schedule_marks_each_arrival(matplotlib, cube, method):
    plan = universal_schedule(cube, method)
    (axes,) = pictures.schedule(plan).axes
    rows = [cube.parse(label.get_text()) for label in axes.get_yticklabels()]
    drawn = {(rows[y], x, int(text.get_text())) for text in axes.texts for x, y in [text.get_position()]}
    moves = [(number, move) for number, layer in enumerate(plan.layers, 1) for move in layer]
    assert drawn == {(new, number, move.unit) for number, move in moves for _, new in move.carried(cube)}


def test_a_comparison_shows_the_true_gap(matplotlib):
    flat = Network.of("rbm", [[[0], [0]]], [[0, 0], [0]])
    left, right = pictures.compare(flat, {"00": 7, "11": 1}).axes
    assert [bar.get_width() for bar in left.patches] == [7 / 8, 1 / 8]
    assert line(left, "network").get_xdata() == pytest.approx([1 / 4, 1 / 4])
    assert 10 ** right.lines[0].get_xdata() == pytest.approx([5 / 8, 1 / 8])
    with pytest.raises(InputError, match="--target"):
        pictures.compare(flat)


def test_a_claim_with_inputs_is_compared_by_conditionals(matplotlib):
    network = symdbm.build("rbm", {"00": 90, "01": 30, "11": 1}, inputs=1).network
    left, _ = pictures.compare(network).axes
    assert [bar.get_width() for bar in left.patches] == [0.75, 0.25, 1]
    assert line(left, "network").get_xdata() == pytest.approx([0.75, 0.25, 1], abs=1e-3)


def test_the_curve_goes_past_the_range_of_floats(matplotlib):
    (axes,) = pictures.steepness("rbm", {"00": 1, "11": 1}, [1000, 10]).axes
    (ten, small), (thousand, tiny) = line(axes, "upper bound").get_xydata()
    assert (ten, thousand) == (10, 1000)
    assert tiny - small == pytest.approx(-990 / math.log(10), abs=0.1)


def test_the_tradeoff_falls_through_the_known_optima_and_ends_at_the_least_size(matplotlib):
    (curve,) = pictures.tradeoff("rbm", {"000": 1, "011": 1, "101": 1, "110": 1}).axes[0].lines
    assert list(curve.get_xdata()) == [0, 1, 2, 3]
    assert 10 ** curve.get_ydata() == pytest.approx([math.log(2), 0.5757, math.log(2) / 2, 0], abs=2e-3)


def test_sizes(matplotlib):
    assert list(line(pictures.sizes(5).axes[0], "symdbm").get_ydata()) == [0, 1, 3, 4, 6]


@pytest.mark.filterwarnings("error")
def test_labels_stay_text(matplotlib):
    variable = Variable(r"$\nope$ <b>", (r"$\frac$ 雨", "x\n" * 500))
    figure = pictures.compare(symdbm.build("rbm", Distribution([1, 2], variables=[variable])).network)
    pictures.save(figure, "odd.svg")
    first, second = (label.get_text() for label in figure.axes[0].get_yticklabels())
    assert first == r"$\frac$ \u96e8  0" and len(second) < 70
    assert "<b>" not in Path("odd.svg").read_text("utf-8")


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_files_are_reproducible_and_settings_are_left_alone(matplotlib, monkeypatch, ending, start):
    first, second, third = (Path(f"{name}.{ending}") for name in "abc")
    pictures.save(figure := pictures.cover([1, 0, 1, 1]), first)
    assert figure._repr_png_().startswith(b"\x89PNG")
    pictures.save(figure, second)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = matplotlib.rcParams.copy()
        pictures.save(pictures.cover([1, 0, 1, 1]), third)
        assert dict.__eq__(matplotlib.rcParams, before)
    assert first.read_bytes() == second.read_bytes() == third.read_bytes()
    assert first.read_bytes().startswith(start)


def test_another_process_writes_the_same_bytes_without_pyplot(matplotlib):
    code = "import sys; from symdbm import pictures as p; p.save(p.cover([1, 0, 1, 1]), 'a.svg')\n"
    code += "assert 'matplotlib.pyplot' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    pictures.save(pictures.cover([1, 0, 1, 1]), "b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_limits(matplotlib):
    for draw in (
        lambda: pictures.cover([1] * 257 + [0] * 255),
        lambda: pictures.cover({"0" * 49: 1}),
        lambda: pictures.schedule(universal_schedule(Cube(9), "gray")),
        lambda: pictures.compare(Network.of("rbm", [[[0]] * 13], [[0] * 13, [0]]), [1] * 2**13),
        lambda: pictures.steepness("rbm", [1, 2], range(1, 10**12)),
        lambda: pictures.sizes(21),
    ):
        with pytest.raises(LimitError):
            draw()


@pytest.mark.parametrize(
    "words",
    [
        ["cover", LAWN, "--softmax", "--columns", "Season,Wet"],
        ["schedule", LAWN],
        ["schedule", "-n", "2", "-q", "3"],
        ["compare", "net"],
        ["compare", "net", "--target", LAWN],
        ["steepness", "dbn", LAWN, "-t", "10", "--points", "3"],
        ["tradeoff", "dbm", LAWN, "--up-to", "2", "--inputs", "1"],
        ["sizes", "-n", "3"],
    ],
)
def test_commands(matplotlib, capsys, words):
    symdbm.save(symdbm.build("rbm", LAWN, method="pairs").network, "net")
    assert cli.run(["plot", *words, "-o", "out.svg", "--json"]) == 0
    assert (
        json.loads(capsys.readouterr().out)["output"] == "out.svg" and b"<svg" in Path("out.svg").read_bytes()
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sizes -o old.jpg", ".png"),
        ("schedule -o old.svg", "either"),
        ("schedule -n 0 -o old.svg", "either"),
        ("schedule -n 20 -o old.svg", "limit"),
        ("cover old.svg -o old.svg", "input file"),
        ("sizes -n 2 -o old.svg", "`plot` extra"),
    ],
)
def test_a_refusal_leaves_the_file(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib.style", None)
    Path("old.svg").write_text("old")
    assert cli.run(["plot", *words.split(), "--json"]) == 2
    assert cause in json.loads(capsys.readouterr().out)["error"]
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
