"""One script for each statement of the two papers, and for those that go past them; and their runner."""

import os
import runpy
import sys
import traceback
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from symdbm.errors import InputError
from symdbm.steps.outcomes import Outcome
from symdbm.steps.results import recording
from symdbm.steps.statements import Statement, script, shipped
from symdbm.work import spread

Name = str | os.PathLike[str]


def ids() -> list[str]:
    """The shipped statements, in reading order."""
    return sorted(shipped(), key=lambda name: (script(name).place, name))


def prove(
    names: Sequence[Name] = (), digits: int = 15, large: bool = False, executor: Executor | None = None
) -> list[Outcome]:
    """Check statements by id, and a user's scripts by path; by default, all that are shipped."""
    given = [names] if isinstance(names, str | os.PathLike) else names
    jobs = list(dict.fromkeys(map(_resolved, given or ids())))
    results = spread(partial(_run, digits=digits, large=large), jobs, executor, "Proving")
    return [outcome for outcomes in results for outcome in outcomes]


def _resolved(name: Name) -> str | Path:
    if Path(name).suffix != ".py":  # no other file is ever run
        return script(str(name)).id
    if not os.path.isfile(name):
        raise InputError(f"{name}: there is no such file")
    return Path(name).resolve()


def _run(job: str | Path, digits: int, large: bool) -> list[Outcome]:
    if isinstance(job, str):
        return [script(job)(digits, large)]
    search = sys.path[:]
    sys.path.insert(0, str(job.parent))  # as `python script.py` does
    try:
        with redirect_stdout(sys.stderr), recording() as seen:
            runpy.run_path(str(job), run_name="script")
            own = [
                x for x in seen if isinstance(x, Statement) and x.function.__code__.co_filename == str(job)
            ]
            outcomes = [statement(digits, large) for statement in own]
    except (Exception, SystemExit) as error:
        raise InputError(_located(job, error)) from None
    finally:
        sys.path[:] = search
    if not outcomes:
        raise InputError(
            f"{job}: there is no statement; put @statement(title) on a function that yields steps"
        )
    return outcomes


def _located(path: Path, error: BaseException) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
    return f"{path}, line {lines[-1]}: {cause}" if lines else f"{path}: {cause}"
