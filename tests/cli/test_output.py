import rich.console

from kibitz.cli import output


def test_a_terminal_is_drawn_on_by_rich_and_a_file_gets_no_padding(capsys, monkeypatch):
    grid = output.table("", "")
    grid.add_row("a", "long"), grid.add_row("b", "c")
    output.show(grid)
    assert capsys.readouterr().out == "a  long\nb  c\n"

    # Windows' classic console takes no escape codes, and rich draws there only what it writes.
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delattr(rich.console.Console, "capture")
    output.show(grid)
    assert capsys.readouterr().out.split() == ["a", "long", "b", "c"]
