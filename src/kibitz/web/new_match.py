"""The request for a new match."""

from typing import Annotated

from pydantic import Field

from kibitz.catalog import load_game
from kibitz.core.chance import fresh_seed
from kibitz.core.match import AnyMatch, Match
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import seat_bots
from kibitz.web import games


class NewMatch(Schema):
    game: str
    rules: str | None = None
    players: list[Annotated[str, Field(max_length=60)]] = Field(
        max_length=6, description="For each seat a built-in bot, `you`, or `person:NAME`."
    )
    seed: Integer | None = None
    setup: str = ""

    def start(self) -> AnyMatch:
        presenter = games.presenter(self.game)
        game = load_game(self.game, self.rules, len(self.players))
        for bot in filter(None, seat_bots(game, self.players)):
            presenter.check_bot(bot)
        seed = fresh_seed() if self.seed is None else self.seed
        return Match(game, seed, self.players, self.setup)
