"""Running one table of `python -m benchmarks`."""

from importlib import import_module


def markdown(table, quick):
    script, function = table.split(".")
    rows, sentences = [], []
    for row in getattr(import_module(f"benchmarks.{script}"), function)(quick):
        if isinstance(row, str):
            sentences.append(row)
        else:
            rows.append(f"| {' | '.join(map(str, row))} |")
            columns = len(row)
        print(row if isinstance(row, str) else rows[-1], flush=True)
    rows.insert(1, "|---|" + "--:|" * (columns - 1))
    return "\n\n".join(filter(None, ["\n".join(rows), " ".join(sentences)]))
