"""Four lines that beat `greedy` nearly always, and `best` hardly ever.

kibitz rate rummikub examples/hoarder.py:bot
"""

from kibitz.envs import policy_bot

LEFT, OPENED, PLAY, DRAW = slice(159, 212), 213, 53, 54


@policy_bot
def bot(observation, mask):
    opens_or_goes_out = not observation[OPENED] or not observation[LEFT].any()
    return PLAY if mask[PLAY] and opens_or_goes_out else DRAW
