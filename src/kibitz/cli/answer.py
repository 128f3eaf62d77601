"""One question or a batch of them: what `--json` and `--batch` mean for every command."""

import io
import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, cast

import typer

from kibitz.cli.output import print_json
from kibitz.core.errors import KibitzError
from kibitz.core.text import open_bytes, parse_line, read_lines

if TYPE_CHECKING:
    from kibitz.core.model import Question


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
    given = {key: value for key, value in options.items() if value is not None}
    if batch is not None:
        _answer_batch(batch, lambda line: question.read(prepare(given | line)).answer().to_json())
        return
    result = question.read(prepare(given)).answer()
    if as_json:
        print_json(result.to_json())
    else:
        draw(result)


def _answer_batch(path: str, ask: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    failed = False
    stdin = nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if path == "-" else None
    with stdin or open_bytes(path) as stream:
        for line in read_lines(stream):
            if not line.strip():
                continue
            reply: dict[str, Any] = {"id": None}
            try:
                fields = parse_line(line)
                reply = {"id": fields.pop("id")} if "id" in fields else {}
                reply |= ask({key: value for key, value in fields.items() if value is not None})
            except KibitzError as error:
                reply = {"id": reply.get("id"), "error": str(error)}
                failed = True
            print_json(reply)
    if failed:
        raise typer.Exit(2)
