"""The command line: it presents results and does no mathematics."""

import io
import json
import os
import sys
import traceback

import click

from symdbm.cli import build, certify, plot, prove, query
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


for command in (*build.COMMANDS, *query.COMMANDS, *certify.COMMANDS, *prove.COMMANDS, plot.plot):
    symdbm.add_command(command)


def run(arguments: list[str]) -> int:
    try:
        return symdbm.main(arguments, prog_name="symdbm", standalone_mode=False) or Exit.DONE
    except click.ClickException as error:
        error.show()
        code, message = Exit.BAD_INPUT, error.format_message()
    except (InputError, Undecided, MemoryError) as error:
        code, message = (
            Exit.UNDECIDED if isinstance(error, Undecided) else Exit.BAD_INPUT,
            str(error) or "out of memory",
        )
        click.echo(plain(f"{'undecided' if code == Exit.UNDECIDED else 'error'}: {message}"), err=True)
    except (click.Abort, KeyboardInterrupt):
        code, message = Exit.INTERRUPTED, "interrupted"
        click.echo(message, err=True)
    if "--json" in arguments:
        click.echo(json.dumps({"error": message}))
    return code


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = run(sys.argv[1:])
    except SystemExit:  # click's answer to a closed pipe
        os._exit(Exit.CLOSED)
    except Exception:
        # Python's own code for a crash is 1, which here means refuted.
        traceback.print_exc()
        code = Exit.CRASHED
    sys.exit(code)
