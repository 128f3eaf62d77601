"""`kibitz ludo puzzle`."""

from kibitz.cli import options
from kibitz.cli.output import print_json, show

app = options.group()


@app.command(
    epilog=options.examples(
        "ludo puzzle", "ludo puzzle --rules english", "ludo puzzle --seed 7 --reveal"
    )
)
def puzzle(
    rules: options.Rules = None,
    seed: options.FreshSeed = None,
    reveal: options.Reveal = False,
    as_json: options.Json = False,
) -> None:
    """Find the move where the natural one is wrong. The rules are madn for two, unless given."""
    from rich.text import Text

    from kibitz import coach
    from kibitz.cli.solving import Solving
    from kibitz.core.chance import fresh_seed

    seed = fresh_seed() if seed is None else seed
    found = coach.puzzle("ludo", seed=seed, rules=rules or "")
    if as_json:
        print_json({"seed": seed, **found.model_dump(mode="json")})
        return
    show(Text(f"Ludo: {found.rules}, seed {seed}", "dim"))
    Solving(found).pose(seed, reveal)
