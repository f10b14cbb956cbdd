"""Tables as other programs write them. Each gives its distribution, or asks for the option that does."""

import csv
import gzip
import io
import json
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from symdbm import Distribution, InputError, build, check, cli, read_target
from symdbm.model.variables import decoded


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t"


def saved(path, text):
    """A slash between spaces ends a line."""
    path.write_text(text.replace(" / ", "\n"), encoding="utf-8")
    return path


def weights(p):
    """The whole-number weight of each row of labels."""
    return {"|".join(decoded(p.variables, p.cube.q, p.cube.digits(x))): n for x, n in p.counts.items()}


def settled(source, truth):
    """The target after following each refusal's advice, with the option's true value; and those options."""
    given = {}
    while True:
        try:
            return read_target(source, **given).distribution, given
        except InputError as error:
            advised = [
                name for name in truth if f"--{name.replace('_', '-')}" in str(error) and name not in given
            ]
            assert advised, f"{error}, with {given}"
            given[advised[0]] = truth[advised[0]]


NOTED = "a,b,count,note / 0,0,50,checked / 0,1,20, / 1,0,20, / 1,1,10,"
FOUR = {"0|0": 5, "0|1": 2, "1|0": 2, "1|1": 1}
CROSS = {"f|N": 6, "f|Y": 2, "m|N": 1, "m|Y": 3}
DRINK = "smoker,drinker,n / n,n,20 / n,y,10 / y,n,12 / y,y,41"
STACKED = "a,b,0 / f,N,30 / f,Y,10 / f,All,40 / m,N,5 / m,Y,15 / m,All,20 / All,N,35 / All,Y,25 / All,All,60"
# As R 4 writes them: write.csv, write.csv2 and write.table of tables, data frames and vectors.
R = [
    '"","Sex","Lived","Freq" / "1","f","N",30 / "2","f","Y",10 / "3","m","N",5 / "4","m","Y",15',
    '"";"Sex";"Lived";"Freq" / "1";"f";"N";0,6 / "2";"f";"Y";0,2 / "3";"m";"N";0,1 / "4";"m";"Y";0,3',
    '"Sex" "Lived" "Freq" / "1" "f" "N" 30 / "2" "f" "Y" 10 / "3" "m" "N" 5 / "4" "m" "Y" 15',
    '"Sex"\t"Lived"\t"n" / "1"\t"f"\t"N"\t6e+05 / "2"\t"f"\t"Y"\t2e+05'
    ' / "3"\t"m"\t"N"\t1e+05 / "4"\t"m"\t"Y"\t3e+05',
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, CROSS) for text in R),
        (
            ",smoker,sick,proportion / 0,False,True,0.5 / 1,False,False,0.3 / 2,True,True,0.2",
            {"False|True": 5, "False|False": 3, "True|True": 2},
        ),
        ('"","x" / "f",30 / "m",10', {"f": 3, "m": 1}),
        ('"x" / "1" 0.1 / "2" 0 / "3" 0.4 / "4" 0.5', {"0|0": 1, "1|0": 4, "1|1": 5}),
        ('"a" "b" / "Ann" 0 1 / "Bob" 1 1 / "Cy" 1 1', {"0|1": 1, "1|1": 2}),
        ("sex,count / Male,3 / male,2 / FEMALE,1 / Female,1", {"Male": 5, "FEMALE": 2}),
        ("x,count / 1,3 / 1.0,2 / 2,2", {"1": 5, "2": 2}),
        ("claim,count / Minor,4 / Major,6 / Total loss,11", {"Minor": 4, "Major": 6, "Total loss": 11}),
        ("size,count / [0;5),3 / (5;9],1", {"[0;5)": 3, "(5;9]": 1}),
        (DRINK, {"n|n": 20, "n|y": 10, "y|n": 12, "y|y": 41}),
        ("a,b / " + "0,x / " * 700 + '1,"y\n\nz" / ' * 700, {"0|x": 1, "1|y z": 1}),
        (",a,b / " + "".join(f"{i},{i // 1500},1 / " for i in range(2000)), {"0|1": 3, "1|1": 1}),
        (",count / " + "".join(f"{i},{int(i == 1000)} / " for i in range(1024)), {"|".join("1111101000"): 1}),
        ('{"a": 0, "b": 1} / {"a": 1, "b": 1} / {"a": 1, "b": 1}', {"0|1": 1, "1|1": 2}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_has_one_reading_needs_no_option(path, text, expected):
    assert weights(read_target(saved(path, text)).distribution) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (NOTED, {"columns": "a,b"}, FOUR),
        ("genotype,count / AA,30 / Aa,50 / aa,20", {"labels": "exact"}, {"AA": 3, "Aa": 5, "aa": 2}),
        ("peas,count / AB,9 / Ab,3 / aB,3 / ab,1", {"labels": "exact"}, {"AB": 9, "Ab": 3, "aB": 3, "ab": 1}),
        ("peas,count / Aabb,2 / aabb,1", {"labels": "exact"}, {"Aabb": 2, "aabb": 1}),
        ("version,count / 1.1,2 / 1.10,1", {"labels": "exact"}, {"1.1": 2, "1.10": 1}),
        ("sex,count / M,2 / m,1 / f,1", {"labels": "loose"}, {"M": 3, "f": 1}),
        ("claim,count / a,1 / b,2 / Total loss,3", {"summaries": "keep"}, {"a": 1, "b": 2, "Total loss": 3}),
        ("shift,count / day,4 / night: late,11", {"summaries": "keep"}, {"day": 4, "night: late": 11}),
        ("shift,count / day,4 / night,1 / Source: lab,2020", {"summaries": "drop"}, {"day": 4, "night": 1}),
        ("x,count / None,4 / Some,6 / All,11", {"summaries": "keep"}, {"None": 4, "Some": 6, "All": 11}),
        ("x,count / low,4 / max,5 / Source: lab,2020", {"summaries": "4"}, {"low": 4, "max": 5}),
        ("a,b / total,no / x,no / x,yes", {"summaries": "keep"}, {"total|no": 1, "x|no": 1, "x|yes": 1}),
        ("A,B / B,A / A,B", {"header": True, "summaries": "keep"}, {"B|A": 1, "A|B": 1}),
        ("a,b,n / 0,0,5 / 1,1,3", {"weight": "n"}, {"0|0": 5, "1|1": 3}),
        ("1,2,3 / 2,2,1 / 2,2,1", {"header": True, "weight": "none"}, {"2|2|1": 1}),
        ("a,b,size / 1,1,2 / 1,2,1 / 2,2,1", {"weight": "size"}, {"1|1": 2, "1|2": 1, "2|2": 1}),
        (STACKED, {"summaries": "drop"}, CROSS),
        (
            "x,y,count / part,a,1 / part,b,2 / total,a,1 / total,b,2",
            {"summaries": "keep"},
            {"part|a": 1, "part|b": 2, "total|a": 1, "total|b": 2},
        ),
        ("x,count / a,1 / b,2 / All,3", {"summaries": "drop"}, {"a": 1, "b": 2}),
        ("x,p / a,0.33 / b,0.66 / Total,1", {"summaries": "drop"}, {"a": 1, "b": 2}),
        ('"","N","Y" / "f",30,10 / "m",5,15', {"two_way": True}, CROSS),
        (
            '"N" "Y" "Sum" / "f" 30 10 40 / "m" 5 15 20 / "Sum" 35 25 60',
            {"two_way": True, "summaries": "drop"},
            CROSS,
        ),
        ("sex,l,r / f,1,2 / m,2,1", {"two_way": True}, {"f|l": 1, "f|r": 2, "m|l": 2, "m|r": 1}),
        ("a,n,y / 0,5,1 / 1,3,0", {"two_way": True}, {"0|n": 5, "0|y": 1, "1|n": 3}),
        (
            "weight,group / 4.2,ctrl / 5.6,ctrl / 4.8,trt",
            {"weight": "none", "columns": "group"},
            {"ctrl": 2, "trt": 1},
        ),
        ("p,b / 3,yes / 1,no", {"weight": "none"}, {"3|yes": 1, "1|no": 1}),
        ("a,frequency / 0,2 / 0,3 / 1,1", {"weight": "frequency"}, {"0": 5, "1": 1}),
        ("0,1 / 1,1 / 1,0 / 1,1", {"header": True}, {"1|1": 2, "1|0": 1}),
        ("0,1 / 1,1 / 1,1", {"header": False}, {"0|1": 1, "1|1": 2}),
        ("0,1 / -1,1 / 1,1", {"header": True}, {"-1|1": 1, "1|1": 1}),
        ("0 / 1 / 1 / 0", {"header": True}, {"1": 2, "0": 1}),
        ("1 / 2 / 0 / 5", {"weight": 1}, {"0|0": 1, "0|1": 2, "1|1": 5}),
        ("1 / 2 / 2 / 1", {"weight": "none"}, {"1": 1, "2": 1}),
        ("My survey,May / smoker,drinker / no,no / no,yes", {"skip": 1}, {"no|no": 1, "no|yes": 1}),
        ("   a  b / 0  0  1 / 1  1  1", {"header": True}, {"0|1": 1, "1|1": 1}),
        ("New York / New Delhi / New York", {"separator": "comma"}, {"New York": 2, "New Delhi": 1}),
        ("00 1,25 / 01 2,5", {"separator": "space"}, {"0|0": 1, "0|1": 2}),
        ("x;count / a;1.234 / b;617", {"decimal": ","}, {"a": 2, "b": 1}),
        *(
            (f"a,b / 0,1 / 1,{gap} / 1,{gap} / 1,0", {"columns": "a,b"}, {"0|1": 1, f"1|{gap}": 2, "1|0": 1})
            for gap in (".", "-", "None", "\\N", "NA")
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_has_two_readings_asks_and_its_advice_is_right(path, text, options, expected):
    p, given = settled(saved(path, text), options)
    assert (weights(p), given) == (expected, options)


@pytest.mark.parametrize("options", [{"columns": "1,2", "weight": 3}, {"columns": "a,b", "weight": "count"}])
@pytest.mark.parametrize("note", ["checked", "Total", "NA", "1e999999", '"two\nlines"'])
def test_columns_that_were_not_chosen_affect_nothing(path, options, note):
    text = NOTED.replace("checked", note)
    assert weights(read_target(saved(path, text), **options).distribution) == FOUR
    headless = saved(path, text.partition(" / ")[2])
    assert weights(read_target(headless, columns="1,2", weight=3).distribution) == FOUR


def test_what_is_stated_is_obeyed(path):
    assert weights(read_target(saved(path, DRINK), weight="n").distribution)["y|y"] == 41
    assert len(read_target(saved(path, "a,b / x,y / x,z"), header=False, columns="1,2").distribution) == 3
    assert len(read_target(saved(path, "1,0 / 0,1 / 1,1"), header=True, weight="none").distribution) == 2
    kept = read_target(saved(path, "x,count / a,1 / b,2 / Total,3"), summaries="keep").distribution
    assert weights(kept) == {"a": 1, "b": 2, "Total": 3}
    for bad in {"header": 0}, {"labels": "all"}, {"skip": -1}:
        with pytest.raises(InputError):
            read_target(path, **bad)


def test_a_network_keeps_labels_apart_that_differ_in_case(path):
    net = build("rbm", saved(path, "g,count / AA,3 / Aa,5 / aa,2"), labels="exact").network
    assert check(net, path) and str(net.probability({"g": "aa"}, digits=3)) == "0.200"
    assert not check(net, saved(path, "g,count / AA,2 / Aa,5 / aa,3"))
    with pytest.raises(InputError, match="no value 'aA'"):
        check(net, saved(path, "g,count / aA,1"))


def test_the_options_on_the_command_line(path, capsys):
    saved(path, "x,y / ,N,Y / f,30,10 / m,5,15")
    assert cli.run(["build", "rbm", str(path), "--skip", "1", "--two-way", "--labels", "exact"]) == 0
    assert "weights sum to 60" in capsys.readouterr().out
    command = [sys.executable, "-m", "symdbm", "build", "rbm", "-", "--no-header", "--json"]
    done = subprocess.run(command, input=b"0,1\n1,1\n", capture_output=True, check=True)
    assert "2 rows, each one sample" in json.loads(done.stdout)["notes"]


SAMPLES = [(0, 1, 1)] * 3 + [(1, 1, 0)] * 2 + [(1, 0, 0)]
TARGET = Distribution(Counter(SAMPLES))


def test_what_numpy_writes(path):
    vector = np.array([0, 0, 0, 3, 1, 0, 2, 0])
    for array in np.array(SAMPLES), np.array(SAMPLES) * 2 - 1, vector / 8:
        for write in np.savetxt, np.save:
            with path.open("wb") as file:
                write(file, array)
            assert read_target(path).distribution == TARGET
            path.write_bytes(gzip.compress(path.read_bytes()))
            assert read_target(path).distribution == TARGET


def test_what_pandas_writes(path):
    pandas = pytest.importorskip("pandas")
    for values in (0, 1), (-1, 1), (False, True), ("no", "yes"), ("cat", "dog"):
        frame = pandas.DataFrame([[values[x] for x in row] for row in SAMPLES], columns=list("abc"))
        strings = pandas.Series(["".join(map(str, row)) for row in SAMPLES])
        counts = [frame.value_counts(), frame.groupby(list("abc")).size(), strings.value_counts()]
        unnamed = pandas.DataFrame(frame.to_numpy())
        for own in frame, frame[::-1], unnamed, strings, *counts, *(own.reset_index() for own in counts):
            assert read_target(own).distribution == TARGET
            for write in own.to_csv, own.to_json:
                write(path)
                assert read_target(path).distribution == TARGET, path.read_text()
        frame.to_json(path, orient="records", lines=True)
        assert read_target(path).distribution == TARGET
        pair, cross = TARGET.marginal("x0", "x1"), pandas.crosstab(frame.a, frame.b, margins=True)
        cross.stack().to_csv(path)
        for source in path, cross.stack():
            assert settled(source, {"summaries": "drop", "header": True})[0] == pair
        cross.to_csv(path)
        for source in path, cross:
            p, given = settled(source, {"two_way": True, "header": True, "summaries": "drop"})
            assert p == pair and "two_way" in given
    assert weights(read_target(pandas.Series(["011", "110", "011"])).distribution) == {"0|1|1": 2, "1|1|0": 1}
    assert len(read_target(pandas.Series(["011", "110", "011"], index=list("xyz"))).distribution) == 2
    assert settled(pandas.Series({3: 3, 6: 2, 4: 1}), {"weight": 0, "units": 3})[0] == TARGET


def test_what_dimod_and_qiskit_give(path):
    dimod, primitives = pytest.importorskip("dimod"), pytest.importorskip("qiskit.primitives")
    draws = dimod.SampleSet.from_samples(([[1, -1], [-1, -1]], "ab"), "SPIN", [0, 1], num_occurrences=[99, 1])
    draws.to_pandas_dataframe().to_csv(path)
    for source in draws, draws.to_pandas_dataframe(), path:
        assert weights(read_target(source).distribution) == {"1|-1": 99, "-1|-1": 1}
    path.write_text(json.dumps(draws.to_serializable()))
    assert weights(read_target(path).distribution) == {"1|-1": 99, "-1|-1": 1}
    bits = primitives.BitArray.from_samples(["".join(map(str, row)) for row in SAMPLES])
    path.write_text(json.dumps(bits.get_counts()))
    for source in bits, bits.get_counts(), bits.get_bitstrings(), bits.get_int_counts(), path:
        assert read_target(source).distribution == TARGET


def test_other_formats_are_refused_by_name(path):
    path.write_text("a\tb\n0\t1\n", encoding="utf-16")
    with pytest.raises(InputError, match="UTF-16"):
        read_target(path)
    frame = pytest.importorskip("pandas").DataFrame(SAMPLES, columns=list("abc"))
    pytest.importorskip("openpyxl"), pytest.importorskip("pyarrow")
    for write, name in (
        (frame.to_excel, "Excel"),
        (frame.to_parquet, "Parquet"),
        (frame.to_feather, "Feather"),
    ):
        write(buffer := io.BytesIO())
        path.write_bytes(buffer.getvalue())
        with pytest.raises(InputError, match=name):
            read_target(path)


LABELS = [
    *[("0", "1")] * 3,
    *(("-1", "1"), ("False", "True"), ("no", "yes"), ("n", "y"), ("f", "m"), ("1", "2", "3")),
    *(("AA", "Aa", "aa"), ("1.1", "1.10", "1.2"), ("None", "Some", "All"), ("low", "average", "max")),
    *(("Minor", "Total loss"), ("day", "night: late"), ("<5", "5-9", "10+"), ("New York", "a, b", 'say "é"')),
]
NAMES = ["a", "b", "x", "Sex", "smoker", "age group", "V1", "V2", "p", "sum"]


def random_table(rng):
    """A table's text in one of the common forms, its weights by labels, and the options that describe it."""
    labels = rng.choices(LABELS, k=rng.randint(1, 3))
    while labels == [("1.1", "1.10", "1.2")]:  # alone, such a column is word for word a vector
        labels = [rng.choice(LABELS)]
    states = list(product(*labels))
    counts = {
        state: rng.choice([1, 2, 3, 7, 40]) for state in rng.sample(states, rng.randint(2, len(states)))
    }
    names, truth = rng.sample(NAMES, len(labels)), {"weight": "none", "header": rng.random() < 0.85}
    rows = [list(state) for state, count in counts.items() for _ in range(count)]
    # Weights of 1 alone, or with no header, make a table that is word for word one of samples.
    if weighted := rng.random() < 0.6 and max(counts.values()) > 3:
        rows = [[*state, str(count)] for state, count in counts.items()]
        names.append(rng.choice(["count", "Freq", "n", "weight", "0", "obs"]))
    rng.shuffle(rows)
    if weighted and rng.random() < 0.2:
        rows.append(["Total", *[""] * (len(labels) - 1), str(sum(counts.values()))])
    total = rows[-1][0] == "Total"
    if index := truth["header"] and rng.random() < 0.5:
        start = rng.randrange(2)
        names, rows = ["", *names], [[str(k), *row] for k, row in enumerate(rows, start)]
    truth["columns"] = [j + 1 + index for j in range(len(labels))]
    truth["weight"] = len(names) if weighted else "none"
    if truth["header"] and rng.random() < 0.15:
        names, rows = [*names, "note"], [[*row, rng.choice(["", "", "checked"])] for row in rows]
    truth["separator"], mark = rng.choice([("comma", ","), ("comma", ","), ("semicolon", ";"), ("tab", "\t")])
    if len(names) == 1:  # nothing in the file would show another separator
        truth["separator"], mark = "comma", ","
    quoting, end = (
        rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        rng.choice(["\n", "\r\n", "\n\n"]),
    )
    writer = csv.writer(text := io.StringIO(), delimiter=mark, quoting=quoting, lineterminator=end)
    if title := truth["header"] and len(names) > 1 and rng.random() < 0.2:
        writer.writerow(["Our results", *[""] * rng.choice([0, len(names) - 1])])
    writer.writerows([names, *rows] if truth["header"] else rows)
    last = len(text.getvalue().rstrip().splitlines())
    truth |= {"summaries": last if total else "keep", "skip": int(title), "labels": "exact"}
    return text.getvalue(), counts, truth


def random_tables(path, seeds):
    """How many of these random tables need an option."""
    asked = 0
    for seed in seeds:
        text, counts, truth = random_table(random.Random(seed))
        path.write_bytes(text.encode())
        try:
            p, given = settled(path, truth)
            found = {state: Fraction(n, p.total) for state, n in weights(p).items()}
            spelt = {"|".join(state): Fraction(n, sum(counts.values())) for state, n in counts.items()}
            assert {s.replace("1.10", "1.1"): w for s, w in found.items()}.keys() == {
                s.replace("1.10", "1.1") for s in spelt
            }
            assert sorted(found.values()) == sorted(spelt.values())
            assert all(found[state] == weight for state, weight in spelt.items() if "1.1" not in state)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}:\n{text[:300]}") from error
        asked += bool(given)
    return asked


def test_random_tables_give_their_distribution_or_ask(path):
    assert random_tables(path, range(1000)) < 550
