"""The commands as outside scripts see them: exit codes, JSON keys and files."""

import copy
import json
import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from brute import random_network

import symdbm
from symdbm import cli
from symdbm.cli.output import BATCH, Output
from symdbm.work import spread

FILES = Path(__file__).parent / "files"
SPREAD = "bounds -n 6 --check", "evaluate net --digits 9", "prove ma-three-states slip-rbm-parameters"
SHAPE = {
    "format": "symdbm",
    "version": 1,
    "kind": "dbm",
    "levels": 2,
    "sizes": [2, 1],
    "weights": [[["41.5"], ["-83/2"]]],
    "biases": [["0", "0.25"], ["-20"]],
    "claim": {"target": {"00": "1/4", "10": "3/4"}, "kl_at_most": "1e-9"},
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command with --json in a folder with the given files; return its code and object."""
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, content in files.items():
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
        code = cli.run([*command.split(), "--json"])
        return code, json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
def test_build_then_check(run, kind):
    code, built = run(
        f"build {kind} t -o net --epsilon 1e-50", t="Smokes;Ill;Freq\nno;no;7\nno;yes;1\nyes;yes;3\n"
    )
    assert code == 0 and built["verdict"] == "proved" and "Freq" in " ".join(built["notes"])
    assert run("check net")[0] == run("check net --target t --epsilon 1e-49")[0] == 0
    code, refuted = run("check net --epsilon 1e-60")
    assert code == 1 and refuted["verdict"] == "refuted" and "state" in refuted["reason"]
    assert run("check net --target u", u="Ill,Smokes,Freq\nno,no,7\nyes,no,1\nyes,yes,3\n")[0] == 0
    assert run("check net --target u", u="Ill,Smokes,Freq\nno,no,7\nno,yes,1\nyes,yes,3\n")[0] == 1


def test_a_false_claim_and_an_undecidable_one(run):
    assert run("check net", net=SHAPE)[0] == 1
    flat = SHAPE | {"weights": [[["2"], ["0"]]], "biases": [["-1", "0"], ["-1"]]}
    assert run("check net --target t --epsilon 0", net=flat, t=[1, 1, 1, 1])[0] == 3
    del flat["claim"]
    assert "--target" in run("check net", net=flat)[1]["error"]


def test_table_options_are_not_silently_ignored(run):
    code, found = run("check net --columns x0", net=SHAPE)
    assert code == 2 and "--target" in found["error"]


def test_evaluate(run):
    net = SHAPE | {
        "kind": "rbm",
        "sizes": [1, 1],
        "weights": [[["1000"]]],
        "biases": [["0"], ["0"]],
        "claim": None,
    }
    code, found = run("evaluate net --table --digits 11", net=net)
    assert code == 0 and found["probabilities"]["0"] == "1.0151917795e-434"
    assert found["log_partition"] == "1000.0000000" and float(found["marginals"][0]) == 1
    assert run("evaluate net --digits 0")[0] == run("evaluate net --layer 2")[0] == 2


def test_a_certificate_is_replayed_and_its_rejection_is_located(run):
    assert run("universal dbm -n 5 -o cert")[0] == run("check cert")[0] == 0
    edited = json.loads(Path("cert").read_text())
    edited["weights"][0][2], edited["biases"][0][2] = ["0"] * 5, "0"
    code, found = run("check cert", cert=edited)
    assert code == 1 and found["verdict"] == "rejected" and found["layer"] == 0
    assert found["unit"] is not None and len(found["state"]) == 5


def test_prove(run):
    code, found = run("prove slip-rbm-parameters ma-three-states")
    assert code == 0 and [s["verdict"] for s in found["statements"]] == ["refuted", "proved"]
    assert all(s["id"] and s["scope"] and s["steps"] for s in found["statements"])
    script = "from symdbm.steps import *\n@statement('Mine')\ndef mine(): yield {}\n"
    for step, code in [
        ("identity('', 1, 1)", 0),
        ("identity('', 1, 2)", 1),
        ("cite('', '')", 3),
        ("1 / 0", 2),
    ]:
        Path("mine.py").write_text(script.format(step))
        assert run("prove mine.py")[0] == code
    assert run("prove table", table="open('ran', 'w')")[0] == 2 and not Path("ran").exists()


def test_sample_and_bounds(run):
    run("build rbm t -o net", t={"110": 3, "100": 1})
    assert set(run("sample net --count 50 --seed 1")[1]["samples"]) == {"110", "100"}
    code, found = run("bounds -n 7 --check")
    last = found["bounds"][-1]
    assert (
        code == 0
        and last["proved"]
        and last["depth_necessary"] == 3 < last["depth_ours"] < last["depth_papers"] == 16
    )
    assert [last[f"units_{who}"] for who in ("papers", "montufar_rauh", "ours", "necessary")] == [
        63,
        39,
        16,
        15,
    ]


def test_bad_input_damages_no_file(run):
    code, found = run("build rbm t -o net", t="a,b,count\n0,1,2\n1,1,-3\n", net="precious")
    assert code == 2 and "t:3" in found["error"] and Path("net").read_text() == "precious"
    assert run("build rbm t -o t", t=[1, 2])[0] == 2 and Path("t").read_text() == "[1, 2]"
    assert run("build rbm t -o nowhere/net")[0] == run("build rbm missing")[0] == run("build cnn t")[0] == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version"),
        ({"sizes": [2, 2]}, "sizes"),
        ({"kind": "rbm", "weights": []}, "one more bias vector"),
        ({"weights": [[["1", "2"]]]}, "1 × 2"),
        ({"levels": 10**9}, "limit"),
        ({"claim": {"universal": False}}, "universal"),
        ({"claim": {"universal": True, **SHAPE["claim"]}}, "cannot be checked"),
        ({"claim": SHAPE["claim"] | {"tv_at_most": "0"}}, "tv_at_most"),
        ({"claim": {"target": {"000": "1"}, "kl_at_most": "1"}}, "3 units"),
    ],
)
def test_a_malformed_file_names_the_cause(run, change, cause):
    code, found = run("check net", net=SHAPE | change)
    assert code == 2 and found["error"].startswith("net") and cause in found["error"]


def test_no_edit_of_a_file_crashes_or_proves_its_false_claim(run):
    rng = random.Random(0)
    junk = [
        None,
        True,
        -1,
        0,
        3,
        10**30,
        0.5,
        "",
        "x",
        "-2",
        "1e-400",
        [],
        [[]],
        {},
        {"0": 1},
        ["1"],
        [["1"], "2"],
    ]
    whole = SHAPE | {"variables": [{"name": "a", "labels": ["x", "y", "z"]}], "offset": "1", "slack": "0"}
    for _ in range(400):
        data = parent = copy.deepcopy(whole)
        while True:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not isinstance(parent[key], dict | list) or rng.random() < 0.3:
                break
            parent = parent[key]
        parent[key] = rng.choice(junk)
        assert run("check net", net=data)[0] in (1, 2, 3) or key in ("kl_at_most", "00")


@pytest.mark.parametrize("path", sorted(FILES.glob("version-*.json")), ids=lambda path: path.name)
def test_files_of_released_versions_open_whole(path, tmp_path):
    network = symdbm.load(path)
    symdbm.save(network, tmp_path / "again")
    assert symdbm.check(network) and json.loads((tmp_path / "again").read_text()) == json.loads(
        path.read_text()
    )


def test_labels_cannot_steer_the_terminal(run, capsys):
    run(
        "check net",
        net=SHAPE | {"variables": [{"name": f"[red]x\x1b[{k}J", "labels": ["a", "b"]} for k in "12"]},
    )
    assert cli.run(["evaluate", "net"]) == 0
    printed = capsys.readouterr().out
    assert "\x1b" not in printed and "[red]x" in printed


def test_small_work_imports_no_heavy_library(run):
    run("check net", net=SHAPE)
    code = "import sys, symdbm.cli as c; c.run(['--help']); c.run(['evaluate', 'net']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    loaded = set(printed.splitlines()[-1].split())
    assert "ln Z" in printed and "numpy" in loaded
    assert not loaded & {"scipy", "z3", "highspy", "sympy", "networkx", "pandas", "matplotlib"}


def test_sympys_ground_types_change_no_result(run):
    words = "prove ma-pair-unit m-proposition-8"
    command, env = (
        [sys.executable, "-m", "symdbm", *words.split(), "--json"],
        {"SYMPY_GROUND_TYPES": "python"},
    )
    other = subprocess.run(command, capture_output=True, env=os.environ | env, check=True)
    assert json.loads(other.stdout) == run(words)[1]


def test_workers_change_no_result(run):
    symdbm.save(random_network(random.Random(0), "rbm", [17, 18], scale=1), "net")
    for command in SPREAD:
        assert run(f"{command} --jobs 2") == run(command)


def test_a_dask_cluster_changes_no_result(run):
    distributed = pytest.importorskip("distributed")
    symdbm.save(random_network(random.Random(0), "rbm", [17, 18], scale=1), "net")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        for command in SPREAD:
            assert run(f"{command} --scheduler {cluster.scheduler_address}") == run(command)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_long_work_shows_progress_and_stops_cleanly(run, jobs):
    symdbm.save(random_network(random.Random(0), "rbm", [24, 24], scale=1), "net")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "symdbm", "evaluate", "net", "--digits", "30", "--json", "--jobs", jobs]
    options = {"stdout": subprocess.PIPE, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # a runner may ignore it
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        os.close(terminal)
        seen = b""
        while not re.search(rb"([2-9]|\d\d)/128", seen):
            seen += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)
        assert json.loads(process.stdout.read()) == {"error": "interrupted"} and process.wait() == 130
    assert b"Summing slices" in seen and b"Traceback" not in os.read(screen, 1 << 16)
    os.close(screen)


@pytest.mark.parametrize("name", ["version-1.npz", "version-1.ising"])
def test_exports_of_released_versions_open_with_their_claims(name):
    assert symdbm.check(FILES / name)


def test_lazy_output_is_written_as_it_comes(capsys):
    def draws():
        yield from map(str, range(2 * BATCH))
        assert str(BATCH - 1) in capsys.readouterr().out
        yield "last"

    Output({}, draws()).write(as_json=False)
    assert capsys.readouterr().out == "last\n"
    Output({"samples": draws()}, []).write(as_json=True)
    assert capsys.readouterr().out == ', "last"]}\n'
    for items in [], ["a"], list(range(BATCH + 1)):
        Output({"a": 1, "b": iter(items), "c": iter(items)}, []).write(as_json=True)
        assert capsys.readouterr().out == json.dumps({"a": 1, "b": items, "c": items}) + "\n"


def started(words, env=(), **more):
    command = [sys.executable, "-m", "symdbm", *words.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | dict(env), **pipes | more)


@pytest.mark.skipif(os.name != "posix", reason="needs limits on the size of a file")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_cannot_be_written(run, unbuffered):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    run("check net", net=SHAPE)
    env = {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    words = "sample net --count 1000 --json"
    with open("draws", "w") as file, started(words, env, stdout=file, preexec_fn=fill_the_disk) as process:
        assert process.stderr.read().startswith(b"error: the output cannot be written")
        assert process.wait() == 2
    with started("sample net --count 100000", env) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 143), ("SIGKILL", -9)])
def test_no_worker_outlives_its_command(run, name, code):
    script = "import os, time\ndef wait(_): os.write(1, b'working\\n'); time.sleep(600)\n"
    Path("slow.py").write_text(script)
    program = """
import slow
from symdbm import cli, work
@cli.symdbm.add_command
@cli.options.command
@cli.options.parallel
def wait(executor): list(work.spread(slow.wait, range(99), executor, ""))
cli.main()
"""
    command = [sys.executable, "-c", program, "wait", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"working\n"
        process.send_signal(getattr(signal, name))
        errors = process.communicate(timeout=120)[1]  # the pipes close only when every worker has ended
    assert process.returncode == code and b"Traceback" not in errors


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_sigterm_while_writing_leaves_no_draft(run):
    program = "import os, symdbm.cli as c; os.fsync = lambda _: os.kill(os.getpid(), 15); c.main()"
    done = subprocess.run([sys.executable, "-c", program, "universal", "rbm", "-n", "2", "-o", "net"])
    assert done.returncode == 143 and not os.listdir()


def test_a_dash_is_standard_output(run, capsys):
    run("build rbm t -o net", t=[1, 2, 3, 4])
    assert cli.run(["build", "rbm", "t", "-o", "-"]) == 0
    printed = capsys.readouterr()
    assert printed.out == Path("net").read_text() and "proved" in printed.err and not Path("-").exists()


def test_shell_completion():
    env = {"_SYMDBM_COMPLETE": "bash_complete", "COMP_WORDS": "symdbm bui", "COMP_CWORD": "1"}
    with started("", env) as process:
        assert (process.stdout.read().split(), process.wait()) == ([b"plain,build"], 0)


def test_a_thread_pool_runs_one_job_at_a_time():
    busy = threading.Lock()

    def job(_):
        assert busy.acquire(blocking=False)
        time.sleep(0.001)
        busy.release()
        return threading.get_ident()

    with ThreadPoolExecutor(4) as pool:
        for thread in spread(job, range(20), pool, ""):
            assert thread != threading.get_ident() and not busy.locked()
