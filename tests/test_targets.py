import json
import os
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy

from symdbm.errors import InputError, LimitError
from symdbm.files import text
from symdbm.files.targets import read_target
from symdbm.files.text import located, parse_json, read_bytes, write_atomic
from symdbm.model.distribution import Distribution
from symdbm.model.variables import Variable

P = Distribution({"110": 3, "100": 1})
Q = Distribution({"00": 1, "01": 2, "11": 5})
DROP = {"summaries": "drop"}
PEOPLE = "sex,class,count\nm,first,3\nf,crew,1\nf,first,2\nm,third,2\n"


@pytest.fixture
def file(tmp_path):
    def file(content):
        path = tmp_path / "t"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file


@pytest.fixture
def read(file):
    return lambda content, **options: read_target(file(content), **options).distribution


@pytest.mark.parametrize(
    "content",
    [
        '{"00": 1, "01": 2, "11": 5}',
        '{"00": 0.125, "01": "1/4", "11": 0.5, "11": 1.25e-1}',
        "{'0 0': 1, '0 1': 2, '1 1': 5}",
        '{"0b00": 1, "0b01": 2, "0b11": 5}',
        '{"0x0": 1, "0x1": 2, "0x3": 5}',
        '{"0": 1, "1": 2, "2": 0, "3": 5}',
        '{"(0, 0)": 1, "(0, 1)": 2, "(1, 1)": 5}',
        '{"shots": 8, "counts": {"00": 1, "01": 2, "11": 5}}',
        '[{"a": 0, "b": 0, "count": 1}, {"a": 0, "b": 1, "count": 2}, {"a": 1, "b": 1, "count": 5}]',
        '{"state": ["00", "01", "11"], "count": [1, 2, 5]}',
        '[["00", 1], ["01", 2], ["11", 5]]',
        '["00", "01", "01", "11", "11", "11", "11", "11"]',
        "[1, 2, 0, 5]",
        "[1e0, 2e0, 0e0, 5e0]",
        "p\n0,125\n0,25\n0\n0,625\n",
        "0,125\n0,25\n0,0\n0,625\n",
        "0,0.125\n1,0.25\n2,0\n3,0.625\n",
        "0 0 -> 0.125\n0 1 -> 0.25\n1 1 -> 0.625\n",
        "state,count\n00,1\n01,2\n11,5\nTotal (n = 8),8\n",
        "1/8 1/4 0 5/8",
        "00,01,11\n1,2,5\n",
        "00,1\n01,2\n11,5",
        "00: 1\n01: 2\n11: 5\n",
        "|00> 1\n|01> 2\n|11> 5\n",
        "\ufeffState,COUNT\r\n00,1\r\n01,2\r\n11,5\r\n",
        "count\tstate\r1\t00\r2\t01\r5\t11\r",
        "sep=;\nstate;p\n00;0,125\n01;0,25\n11;0,625\n",
        "state p\n00 0,125\n01 0,25\n11 0,625\n",
        "00 0,125\n01 0,25\n11 0,625\n",
        'state,count\n"0 0","1,000"\n"0 1","2,000"\n"1 1","5,000"\n',
        "state;count\n00;500,0\n01;1.000,0\n11;2.500,0\n",
        "state;count\n00;500\n01;1 000\n11;2 500\n",
        "state,share\n00,12.5%\n01,25 %\n11,62.5%\n",
        ",0\n00,1\n01,2\n11,5\n",
        'state,"Count\n(shots)"\n00,1\n01,2\n11,5\n',
        "```csv\na,b,count\n0,0,1\n０,1,2\n1,1,5\n```\n",
        '// counts\n{"00": 1, "01": 2, "11": 5}',
        "| a | b | n |\n|---|:-:|--:|\n| 0 | 0 | 1 |\n| 0 | 1 | 2 |\n| 1 | 1 | 5 |\n| **Total** | | 8 |\n",
        ",a,b,count\n0,0,0,1\n1,0,1,2\n2,1,1,5\n",
        '"a" "b" "Freq"\n"1" 0 0 1\n"2" 0 1 2\n"3" 1 1 5\n',
        "a,b,count\n-1,-1,1\n-1,+1,2\n1.0,1,5\n",
        "a,b,Freq\nNo,FALSE,1\nno,True,2\nYES,true,5\nmaybe,true,0\n",
        "0 0 0.125\n0 1 0.25\n1 1 0.625\n",
        "state\n00\n01\n01\n" + "11\n" * 5,
        "0 0\n" * 100 + "0 1\n" * 200 + "1 1\n" * 500,
        ",0,1\n0,0,0\n1,0,1\n2,0,1\n" + "".join(f"{i},1,1\n" for i in range(3, 8)),
        "a,b\n0,0\n0,1\n0,1\n" + "1,1\n" * 5 + "Total,7\n",
        "no,no\nno,yes\nno,yes\n" + "yes,yes\n" * 5,
        "sky,air\n" + ("dry,cold\n" + "dry,hot\n" * 2 + "wet,hot\n" * 5) * 4,
        '"","x"\n"1",0.125\n"2",0.25\n"3",0\n"4",0.625\n',
        "00,01,10,11\n10,20,0,50\n",
        '[{"00": 1, "01": 2, "11": 5}]',
    ],
)
def test_every_layout_gives_the_same_distribution(read, content):
    assert read(content) == Q


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ("1, 2, 0, 5", {"weight": 1}),
        ("# a b count\n0 0 1\n# more\n0 1 2\n1 1 5\n", {"weight": 3}),
        ("0,0,10\n0,1,20\n1,1,50\n", {"weight": 3}),
        ('state,count\n00,500\n01,"1,000"\n11,"2,500"\n', {"decimal": "."}),
        ("n,n\nn,y\nn,y\n" + "y,y\n" * 5, {"header": False}),
        ("Survey, 2020\n\na,b\nno,no\nno,yes\nno,yes\n" + "yes,yes\n" * 5, {"skip": 1}),
        ("Survey, 2020\na,b\nno,no\nno,yes\nno,yes\n" + "yes,yes\n" * 5, {"skip": 1}),
        ("#run\n00\n01\n01\n#again\n" + "11\n" * 5, DROP),
        ("Run 7, Monday\nstate,count\n00,1\n01,2\n11,5\nTotal,8\nSource: lab, 2020\n", DROP),
        ("Results,,,\n,,,\na,b,n,\n0,0,1,\n\n0,1,2,\n1,1,5,\nTotal,,8,\nMade by us,,,\n", DROP),
        ("a,b,count\nTotal,,8\n0,0,1\n0,1,2\na,b,count\n1,1,5\n", DROP),
        ("My samples\n00\n01\n01\n" + "11\n" * 5 + "End of file\n", DROP),
        ("a,b\nno,no\nno,yes\nno,yes\n" + "yes,yes\n" * 5 + "Exported on Monday\n", DROP),
        ("a,b,count\nno,no,1\nno,yes,2\nyes,yes,5\nTotal,,8\nMean,,2.67\n", DROP),
        ("state,count\n00,1\n01,2\n11,5\nAverage,2.67\n", DROP),
        ("11    5\n01    2\n00    1\nName: count, dtype: int64\n", DROP),
    ],
)
def test_rare_layouts_ask_for_the_option_that_reads_them(read, content, option):
    with pytest.raises(InputError, match=f"--{min(option)}"):
        read(content)
    assert read(content, **option) == Q


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("a,b,count\n", "no rows"),
        ("[-0.5, 1.5]", "state 0 has a negative"),
        ('{"00": 2, "01": -1, "01": 3}', "state 01 has a negative"),
        ("state,count\n00,1\n01,-2\n", "t:3: state 01 has a negative"),
        ("state,count\n00,0\n", "no state has a positive"),
        ("state,count\n00,1\n01,many\n", "t:3: the weight 'many'"),
        ("state,count\n00,1\n01,1e10000000\n", "limit"),
        ('{"0": "__import__(\'os\')"}', "not a number"),
        ('{"0": true, "1": null}', "not a number"),
        ('{"00": 1, "shots": 1}', "'shots 1' may be data"),
        ('{"012": 1, "210": 1}', "--softmax"),
        ('{"format": "symdbm", "version": 1}', "a network, not a target"),
        ("[1, 2, 3]", r"2\^n entries"),
        ("state,count\n0,1\n1,2\n11,5\n", "t:4: .*--units"),
        ("00\n01\n1x\n11\n", "t:3: "),
        ("a,b\n0,1\n1,\n1,1\n", "t:3: column 'b' has an empty cell"),
        ("a,b\nno,yes\nyes,no\nno,no\nye\n", "t:5: "),
        ("1,0\n1,1\n1,0,1\n0,0\n", "t:3: this row has 3"),
        ("a,b\n0,1\n1,NA\n1,NA\n0,0\n", "t:3: 'NA'.*--columns"),
        ("a,b\n0,1\n1,l\n1,0\n0,0\n", "t:3: 'l'"),
        ("a,b,obs\n0,0,3\n0,1,1\n1,1,2\n", "--weight obs"),
        ("0,0,3\n0,1,12\n0,1,5\n", "--weight 3"),
        ("a,b,sum\n0,0,0\n0,1,1\n1,0,1\n1,1,2\n", "--weight sum"),
        ("a,b,p\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", "--weight p"),
        ("a,count,percent\n0,1,25\n1,3,75\n", "--weight"),
        ("1\n0\n1\n0\n", "--weight 1"),
        ("0,1,1,0", "--weight none"),
        ("a,b,energy,count\n0,0,-1.5,3\n0,1,0.5,1\n1,1,2,2\n", "--columns"),
        (",yes,no\nm,30,50\nf,41,7\n", "--weight"),
        ("state;count\n00;1.234\n01;567\n", "t:2: .*thousands"),
        ("state;p\n00;0.5\n01;0,5\n", "t:3: the weight '0,5'"),
        ("00 1,25\n01 2,5\n", "decimal mark"),
        ("kind,count\nnone,1\npartial,2\ntotal,7\n", "t:4: .*total"),
        ("smoker,sex\nsmoker,m\nother,f\nother,m\n", "t:1: .*--header"),
        ("state,count\n00,\n01,\n", "t:2: the weight is empty"),
        ("counts = {'00': 1, '01': 2}", "not valid JSON"),
        ("a,b\nyes,x\nyes.,y\nno,x\nno,y\n", "t:3: 'yes. y' may be data"),
        ("a,b\nx,yes\ny,yes.\nx,no\ny,no\n", "t:3: .*two ways"),
        ("a,b\n" + "yes,no\nno,no\n" * 4 + "Made by,us\n", "t:10: .*remark"),
        ("My survey,May\na,b\n" + "up,down\ndown,down\n" * 4, "t:1: .*header"),
        ("sunny,hot\nrainy,cold\ncloudy,mild\nrainy,mild\n", "t:1: .*header or data"),
        ("A,F\nF,F\nF,T\nT,T\n", "t:1: .*header or data"),
        ("a,count,Notes\n0,1,ok\n1,2,ok\n", "'Notes' may be a variable"),
        ("m\nf\nf\n", "t:1: .*header or data"),
        ("0,1,2\n1,2,1\n2,2,1\n1,1,2\n1,2,1\n", "t:1: .*header or data"),
        ("   a  b\n0  0  1\n1  1  1\n", "t:2: .*lacks one name"),
        ("x,count\na,1\nb,2\nMean,1.5\n", "t:4: 'Mean"),
        ("name,a,b\nAnn,0,1\nBob,1,1\nCy,1,1\n", "'name' may be a variable"),
        ("a,b\nyes,no\nNA,no\nno,yes\nyes,NA\n", "t:3: 'NA' may mark a missing"),
        ("a,b\nyes,1\nY,0\nno,1\nyes,1\n", "t:3: 'Y 0' may be data"),
        ("a,b\nyes,1\nY,0\nno,1\nY,1\n", "two ways: Y, yes"),
        ("1\n1\n10\n11\n11\n10\n0\n1\n", "--weight 1"),
        ("bits,count\n1.01E+11,3\n1.11E+11,4\n", "t:2: .*spreadsheet"),
        ("a,l,r\n0,10,20\n1,30,40\n", "two-way"),
        ('[{"00": 5}, {"00": 4}]', "2 targets"),
        ("a,count\n0,1\n1,2\nInsgesamt,3\n", "t:4: 'Insgesamt"),
        ("a,count\nw,1\nx,2\ny,3\nz,4\nInsgesamt,10\n", "t:6: .*total"),
        ("0,1 # x\n1,1\n0,0\n", "t:1: "),
        ("+-+\n--+\n+-+\n", "spins"),
        ("0,0.25\n2,0.25\n3,0.5\n", "--units"),
        ("cat,m\n" + "dog,f\n" * 4 + "cat,m\n", "t:1: .*header or data"),
        ("a,a\n0,1\n1,1\n", "same name"),
        (b"a,b\n0,1\n\xe9,1\n", "t:3: .*UTF-8"),
        ("a,b\n0,1\n".encode("utf-16-le"), "UTF-8"),
    ],
)
def test_bad_and_ambiguous_files_are_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a,b,obs\n0,0,1\n0,1,2\n1,1,5\n", {"weight": "OBS"}, Q),
        ("0,0,1\n0,1,2\n1,1,5\n", {"weight": 3}, Q),
        ("id,a,b,run1,run2\n1,0,0,1,40\n2,0,1,2,0\n3,1,1,5,7\n", {"weight": "run1"}, Q),
        ("b,c,a,count\n0,x,0,1\n1,,0,2\n1,y,1,5\n", {"columns": "A, 1"}, Q),
        ("state,count\n0,1\n1,2\n11,5\n", {"units": 2}, Q),
        ("state,count\n0,1\n1,2\n3,5\n", {"units": 2}, Q),
        ('{"0x6": 3, "0x4": 1}', {"units": 4}, Distribution({"0110": 3, "0100": 1})),
        ("0\n1\n1\n0\n", {"weight": 1, "header": False}, Distribution({"01": 1, "10": 1})),
        ("0\n1\n1\n0\n", {"weight": "none", "header": False}, Distribution([1, 1])),
        ("a,count\n0,1\n1,0\n", {"weight": "none"}, Distribution({"01": 1, "10": 1})),
        ("smoker,sex\nsmoker,m\nother,f\n", {"columns": "smoker,sex"}, Distribution({"11": 1, "00": 1})),
        ("02\n20\n20\n", {"softmax": True}, Distribution({"02": 1, "20": 2}, 3)),
        ("[1, 0, 0, 0, 0, 0, 0, 0, 2]", {"softmax": True}, Distribution({"00": 1, "22": 2}, 3)),
        (PEOPLE, {"softmax": True}, Distribution({"11": 3, "00": 1, "01": 2, "12": 2}, 3)),
        (PEOPLE, {}, Distribution({"101": 3, "000": 1, "001": 2, "110": 2})),
        ("up\n" + "down\n" * 4 + "up\n", {}, Distribution([4, 2])),
        ("A,B,F\nT,T,T\nT,F,F\nF,T,F\n", {"header": True}, Distribution({"111": 1, "100": 1, "010": 1})),
        ("Sky\ndry\nwet\nwet\n", {"header": True}, Distribution([1, 2])),
        ("x,count\npoor,1\naverage,2\ngood,5\n", {}, Distribution([2, 5, 1, 0])),
        ("0\n1\n1\n" + "11\n" * 5, {"units": 2, "header": False, "weight": "none"}, Q),
        ("yes\nno\nno\n", {}, Distribution([2, 1])),
        ("a,b\n1,0\n1,0\n", {}, Distribution({"10": 1})),
        ("a,b,count\n0,0,1\n0,1,0\n1,1,1\n", {}, Distribution({"00": 1, "11": 1})),
        ("in,out\n00,10\n01,01\n", {}, Distribution({"0010": 1, "0101": 1})),
        ("0,1,2\n0,1,1\n1,1,0\n0,1,1\n", {"header": True}, Distribution({"011": 2, "110": 1})),
        ("x,count\n10,1\n9,2\n11+,3\n", {}, Distribution([2, 1, 3, 0])),
    ],
)
def test_options_and_coding(read, content, options, expected):
    assert read(content, **options) == expected


def test_names_typed_around_a_bar(read):
    assert [v.name for v in read("A B | Y\n0 0 | 0\n0 1 | 0\n1 1 | 1\n").variables] == ["A", "B", "Y"]


def test_a_truth_table_has_no_weights(read):
    rows = [(a, b, c, (a + b + c) % 2, (a + b + c) // 2) for a, b, c in product((0, 1), repeat=3)]
    for header in ("a,b,cin,sum,cout", "p,n,w,total,carry"):
        p = read("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
        assert p == Distribution(dict.fromkeys(rows, 1))


@pytest.mark.parametrize(
    "source",
    [
        P,
        {"110": 0.75, "100": sympy.Rational(1, 4)},
        {(1, 1, 0): mpmath.mpf("0.3"), (1, 0, 0): Fraction(1, 10)},
        Counter({(1, 1, -1): 3, (1, -1, -1): 1}),
        {"0x6": np.int64(3), "0x4": 1},
        (0, 0, 0, 0, "1/4", 0, "0.75", 0),
        np.array([0, 0, 0, 0, 0.1, 0, 0.3, 0], dtype=np.float32),
        sympy.Matrix([0, 0, 0, 0, 1, 0, 3, 0]),
        ["110", "100", "110", "110"],
        [[1, 1, 0], [1, 0, 0], [1, 1, 0], [1, 1, 0]],
        np.array([[1, 1, 0]] * 300 + [[1, 0, 0]] * 100, dtype=bool),
        np.array([[1.0, 1, -1]] * 3 + [[1, -1, -1]]),
        [("a", "b", "c", "count"), (1, 1, 0, 3), (1, 0, 0, 1)],
    ],
)
def test_python_values(source):
    assert read_target(source).distribution == P


@pytest.mark.parametrize(
    "source",
    [None, 3, [], {}, [[]], [[0, 1], 1], [[0, 1], [1, None]], np.zeros((2, 2, 2)), [1, np.nan], {1, 2}],
)
def test_bad_python_values(source):
    with pytest.raises(InputError):
        read_target(source)


def test_data_frames():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"a": True, "b": ["y", "n", "y", "y"], "c": 0.0})
    for source in (frame, frame.value_counts(), frame[::-1], pandas.Series({"110": 3, "100": 1})):
        assert read_target(source).distribution == P
    with pytest.raises(InputError, match="row 2: column 'b' has an empty cell"):
        read_target(frame.replace("n", None))


def test_notes_say_how_the_file_was_read(file):
    notes = "\n".join(read_target(file("Title\n,sex,p\n1,m,0.3\n2,f,0.3\nTotal,,0.6\n")).notes)
    for part in ("commas", "title in line 1", "header is line 2", "total in line 5", "ignored column 1"):
        assert part in notes
    for part in ("2 rows, weighted by column 'p'", "sum to 0.6, and were rescaled", "sex: f = 0, m = 1"):
        assert part in notes
    assert "rescaled" not in "".join(read_target([0.04, 0.04, 0.82, 0.10]).notes)
    assert "3 bits, by the largest" in "".join(read_target({"0x7": 1}).notes)


@pytest.mark.parametrize("softmax", [False, True])
def test_a_target_is_coded_like_the_network(read, softmax):
    p = read(PEOPLE, softmax=softmax)
    like = {"like": p.variables, "levels": p.cube.q}
    men = p.given({"sex": "m"})
    assert read("count,CLASS,Sex\n3,First,M\n2,third,M\n", **like) == men
    with pytest.raises(InputError, match="--no-header"):
        read("m,first,3\nm,third,2\n", weight=3, **like)
    assert read("m,first,3\nm,third,2\n", header=False, weight=3, **like) == men
    assert read(json.dumps(dict(men.items()), default=str), **like) == men
    assert read_target(read("class,sex,count\nfirst,m,3\nthird,m,2\n"), **like).distribution == men
    for content in ("sex,class\nm,second\n", "class,age\nfirst,m\n", "sex\nm\nf\nm\n", '{"0000": 1}'):
        with pytest.raises(InputError, match="network"):
            read(content, header=True, **like)


def test_a_network_without_labels_imposes_its_width(read):
    assert read("a,b,n\nno,no,1\nno,yes,2\nyes,yes,5\n", like=Q.variables) == Q
    assert read("x1,x0,n\nno,no,1\nyes,no,2\nyes,yes,5\n", like=Q.variables) == Q
    assert read("x1,x0,n\n0,0,1\n1,0,2\n1,1,5\n", like=Q.variables) == Q
    assert read('{"0x1": 1}', like=P.variables) == Distribution({"001": 1})
    assert read("state,count\n0,1\n1,2\n11,5\n", like=Q.variables) == Q
    assert read('{"4": 1, "6": 3}', like=P.variables) == P
    for short in ('{"10": 1, "11": 3}', '{"001": 1, "11": 3}'):
        with pytest.raises(InputError):
            read(short, like=P.variables)
    three = Distribution({"02": 1, "20": 1}, 3)
    with pytest.raises(InputError, match="--weight none"):
        read("a,b\n0,2\n2,0\n", like=three.variables, levels=3)
    assert read("a,b\n0,2\n2,0\n", weight="none", like=three.variables, levels=3) == three
    with pytest.raises(InputError, match="3 units"):
        read_target(P, like=Q.variables)


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_against_brute_force(read, seed):
    """Neither the layout, nor row order, nor rows of weight zero change the states or the labels."""
    rng = random.Random(seed)
    kinds = [("0", "1"), ("1", "2", "3"), ("no", "Yes"), ("<5", "New York", "x", "é")]
    labels = rng.choices(kinds, k=rng.randint(1, 3))
    counts = {row: rng.choice([0, 0, 1, 7, 2500]) for row in product(*labels)} | {
        tuple(next(zip(*labels))): 4
    }
    used = [
        [x for x in own if own == kinds[0] or any(c for r, c in counts.items() if r[j] == x)]
        for j, own in enumerate(labels)
    ]
    used = [("0", "1") if own == ["1"] else own for own in used]
    widths = [max(1, (len(own) - 1).bit_length()) for own in used]
    expected = {
        "".join(f"{own.index(x):0{width}b}" for x, own, width in zip(row, used, widths)): count
        for row, count in counts.items()
        if count
    }
    for separator in ",;\t| ":
        rows = [[*row, str(count)] for row, count in counts.items() if count or rng.random() < 0.5]
        rng.shuffle(rows)
        rows.insert(0, [*"abc"[: len(labels)], "Count"])
        lines = [
            separator.join(f'"{x}"' if " " in x or rng.random() < 0.2 else x for x in row) for row in rows
        ]
        p = read(rng.choice(["\n", "\r\n", "\n\n"]).join([rng.choice(["", "# note", "Results"]), *lines]))
        assert p == Distribution(expected)
        assert p.variables == tuple(Variable(name, tuple(own)) for name, own in zip("abc", used))


SEEDS = [
    PEOPLE,
    "00 0,25\n01 0,75\n",
    '{"0x1": 1, "0x2": [2]}',
    "[[0, 1], [1, 1]]",
    ",p\n0,1\n1,2\n",
    "0\n1\n",
]
PIECES = [
    *',;|\t \n"#%01209-+./[]{}:\\\0²٣',
    "Total",
    "count",
    "state",
    "NaN",
    "1e9",
    "0x",
    "\n\n",
    "sep=",
    "id",
]


def mutated(rng, seeds):
    content = rng.choice(seeds)
    for _ in range(rng.randint(1, 5)):
        at = rng.randint(0, len(content))
        content = content[:at] + rng.choice([*PIECES, ""]) + content[at + rng.choice([0, 0, 1, 3, 20]) :]
    options = [{"weight": rng.choice([1, 2, "none", "count"])}, {"columns": rng.choice(["1", "2,1", "sex"])}]
    options += [{"softmax": True}, {"units": 2}, {"like": Q.variables}, {"like": [Variable("a", ("x",))]}]
    return content, dict(
        pair for option in rng.sample(options, rng.choice([0, 0, 1, 2])) for pair in option.items()
    )


def test_damaged_files_are_read_or_refused_with_their_name(read):
    rng, outcomes = random.Random(1), Counter()
    for _ in range(800):
        content, options = mutated(rng, SEEDS)
        try:
            outcomes[sum(read(content, **options).values())] += 1
        except InputError as error:
            outcomes[os.path.basename(str(error).split(":")[0])] += 1
    assert outcomes.keys() == {1, "t"}


def test_json_numbers_stay_exact():
    numbers, word = "[0.1, 1e-5000, 1" + "0" * 5000 + "]", '[\\"' * 99
    found = parse_json(f'{{"a": {numbers}, "b": "{word}"}}', "t")
    assert found == {"a": ["0.1", "1e-5000", 10**5000], "b": '["' * 99}


@pytest.mark.parametrize(
    "content",
    ['["NaN",\nNaN]', "[1,\n-Infinity]", '{"a": 1,\n"a": 2}', "[1,\n2 3]", "[\n" + "[" * 10**5],
    ids=range(5),
)
def test_bad_json_names_its_line(content):
    with pytest.raises(InputError, match="t:2: "):
        parse_json(content, "t")


def test_unreadable_files(file, tmp_path, monkeypatch):
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match="cannot be read"):
            read_bytes(path)
    monkeypatch.setattr(text, "MAX_BYTES", 3)
    assert read_bytes(file("abc")) == b"abc"
    with pytest.raises(LimitError):
        read_bytes(file("abcd"))


def test_located_keeps_the_class_and_the_innermost_place():
    with pytest.raises(LimitError, match=r"^f:3: big$"), located("f"), located("f", 3):
        raise LimitError("big")


def test_writing_follows_links_and_keeps_permissions(file, tmp_path):
    path, link, new = file("old"), tmp_path / "link", tmp_path / "new"
    write_atomic(new, b"")
    assert new.stat().st_mode == path.stat().st_mode
    path.chmod(0o640)
    link.symlink_to(path)
    write_atomic(link, b"new")
    assert (path.read_text(), link.is_symlink(), path.stat().st_mode & 0o777) == ("new", True, 0o640)
    for bad in (tmp_path, tmp_path / "absent" / "file"):
        with pytest.raises(InputError, match="cannot be written"):
            write_atomic(bad, b"")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as end:
        write_atomic(pipe, b"data")
        assert end.read() == b"data"


@pytest.mark.parametrize(
    ("fault", "seen"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space"), InputError)]
)
def test_a_failed_write_loses_nothing(file, monkeypatch, fault, seen):
    def fail(_):
        raise fault

    path = file("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(seen):
        write_atomic(path, b"new")
    assert (path.read_text(), os.listdir(path.parent)) == ("old", ["t"])


def test_a_top_row_with_a_new_word_is_asked_about():
    rows = [("male", "yes"), ("female", "no"), ("female", "no")]
    with pytest.raises(InputError, match="--no-header"):
        read_target(rows)
    assert read_target(rows, header=False).distribution == Distribution({"11": 1, "00": 2})
