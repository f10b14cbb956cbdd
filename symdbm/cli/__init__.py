"""The command line: it presents results and does no mathematics."""

import json
import os
import signal
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

import click

from symdbm.cli import build, certify, plot, prove, query, refute
from symdbm.cli.output import Exit, plain
from symdbm.errors import InputError, Undecided


@click.group(
    context_settings={
        "help_option_names": ["-h", "--help"],
        "show_default": True,
        "token_normalize_func": str.lower,
    }
)
@click.version_option(package_name="symdbm")
def symdbm() -> None:
    """A proof assistant for what Boltzmann machines can represent.

    Exit codes: 0 done or proved, 1 refuted or rejected, 2 bad input or past a limit, 3 undecided.
    """


for command in (
    *build.COMMANDS,
    *refute.COMMANDS,
    *query.COMMANDS,
    *certify.COMMANDS,
    *prove.COMMANDS,
    plot.plot,
):
    symdbm.add_command(command)


class Terminated(KeyboardInterrupt):
    """SIGTERM, which unwinds as Ctrl-C does, so that workers are ended and drafts removed."""


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit code."""
    try:
        with symdbm.make_context("symdbm", list(arguments)) as context:
            return symdbm.invoke(context)
    except click.exceptions.Exit as done:  # --help and --version
        return done.exit_code
    except BrokenPipeError:
        return Exit.CLOSED
    except click.ClickException as error:
        error.show()
        code, message, line = Exit.BAD_INPUT, error.format_message(), ""
    except InputError as error:
        code, message, line = Exit.BAD_INPUT, str(error), f"error: {error}"
    except MemoryError:
        code, message, line = Exit.BAD_INPUT, "out of memory", "error: out of memory"
    except Undecided as error:
        code, message, line = Exit.UNDECIDED, str(error), f"undecided: {error}"
    except Terminated:
        code, message, line = Exit.TERMINATED, "terminated", "terminated"
    except KeyboardInterrupt:
        code, message, line = Exit.INTERRUPTED, "interrupted", "interrupted"
    with suppress(OSError):  # the failure may be that nothing can be written
        if line:
            click.echo(plain(line), err=True)
        if "--json" in arguments:
            click.echo(json.dumps({"error": message}))
    return code


def _terminate(*_: object) -> NoReturn:
    raise Terminated


def main() -> None:
    if "_SYMDBM_COMPLETE" in os.environ:
        symdbm.main(prog_name="symdbm")
    signal.signal(signal.SIGTERM, _terminate)
    if sys.stdout:
        # With a buffer even under `python -u`, whose streams drop what a short write leaves over.
        sys.stdout = open(1, "w", 1, sys.stdout.encoding, "backslashreplace", closefd=False)  # noqa: SIM115
    try:
        code = run(sys.argv[1:])
    except (Exception, SystemExit):
        # Python's own code for a crash is 1, which here means refuted.
        traceback.print_exc()
        code = Exit.CRASHED
    # What could not be written is still in the buffer, and Python would try it again as it exits.
    with suppress(OSError, AttributeError):
        sys.stdout.close()
    sys.exit(code)
