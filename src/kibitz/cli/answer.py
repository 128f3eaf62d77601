"""One question or a batch of them: what `--json` and `--batch` mean for every command."""

import io
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, cast

import typer

from kibitz.cli.output import print_json
from kibitz.core.errors import KibitzError
from kibitz.core.files.strict_json import parse_line, salvage
from kibitz.core.native.jit import bulk_work
from kibitz.core.text import open_bytes, read_lines

if TYPE_CHECKING:
    from kibitz.core.schema import Question

FEW_LINES = 5  # a batch with more waiting is worth compiling for


def answer(
    question: "type[Question]",
    options: Mapping[str, Any],
    draw: Callable[[Any], None],
    *,
    as_json: bool,
    batch: str | None,
    prepare: Callable[[dict[str, Any]], dict[str, Any]] = dict,
) -> None:
    """Ask with the options that were given (those not None), and print the result.

    `draw` prints a result for a person. `prepare` rewrites the fields before they are read; it
    is where a file's name becomes its content, since a question never opens a file.
    """
    said = given(**options)
    if batch is not None:
        _answer_batch(batch, lambda line: question.read(prepare(said | line)).answer().to_json())
        return
    result = question.read(prepare(said)).answer()
    if as_json:
        print_json(result.to_json())
    else:
        draw(result)


def given(**options: Any) -> dict[str, Any]:
    """The options that are not None, so that the library's own defaults serve for the rest."""
    return {key: value for key, value in options.items() if value is not None}


def _answer_batch(path: str, ask: Callable[[dict[str, Any]], Mapping[str, Any]]) -> None:
    failed = False
    stdin = nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if path == "-" else None
    with stdin or open_bytes(path) as stream, _as_work(stream):
        for number, line in enumerate(read_lines(stream), 1):
            if not line.strip():
                continue
            reply = None
            try:
                fields = parse_line(line, number)
                reply = {"id": fields.pop("id")} if "id" in fields else {}
                reply |= ask({key: value for key, value in fields.items() if _says(key, value)})
            except KibitzError as error:
                known = salvage(line, "id") if reply is None else reply.get("id")
                reply, failed = {"id": known, "error": str(error)}, True
            print_json(reply)
    if failed:
        raise typer.Exit(2)


def _as_work(stream: io.BufferedReader) -> AbstractContextManager[None]:
    return bulk_work() if stream.peek().count(b"\n") > FEW_LINES else nullcontext()


def _says(key: str, value: object) -> bool:
    """An empty hand or table says something, but empty rules must not hide those of `--rules`."""
    return value is not None and (key, value) != ("rules", "")
