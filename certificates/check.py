"""Check certificates about Shed: python check.py FILE...

This knows only the rules, and Lemmas 1 and 2 of docs/shed-proofs.md, which also gives the format.
The prover is Ann, her opponent is Bob, and a set of cards is a mask.
"""

import json
import lzma
import sys
from collections import defaultdict
from functools import cache, reduce
from math import inf
from operator import and_


def require(condition, complaint):
    if not condition:
        raise ValueError(complaint)


def ann_forces(good, follows, hand, other, talon, anns_move, pile=0, normal=False, relaxed=False):
    """Whether Ann can end this trick by winning, or so that `good(her hand, talon, she leads)`."""

    def search(hand, other, talon, anns_move, pile, allowed):
        if not talon and (not (hand and other) if normal else not (hand or pile)):
            return anns_move == bool(other or not normal)  # the game is over
        if pile and good(hand | pile if anns_move else other, talon, not anns_move) == anns_move:
            return anns_move  # picking up gives the mover what they want
        cards = (hand | talon) & allowed
        while card := cards & -cards:
            cards ^= card
            rest, left, then = hand & ~card, talon & ~card, allowed & follows[card]
            if search(other, rest, left, not anns_move, pile | card, then) == anns_move:
                return anns_move
        return not anns_move

    search = cache(search) if relaxed else search  # a relaxed pile can be built in many orders
    allowed = reduce(and_, (follows[card] for card in follows if pile & card), -1) if pile else -1
    return search(hand, other, talon, anns_move, pile, allowed)


def marked(mark, places):
    return sum(1 << card for card, place in enumerate(places) if place == mark)


@cache
def raisable(size, card):
    """The hands that hold a card but not the next, as one bit for each hand of so many cards."""
    if size == card + 2:
        return (1 << 2**card) - 1 << 2**card
    return raisable(size - 1, card) << 2 ** (size - 1) | raisable(size - 1, card)


class Raised:
    """Hands of one suit, with all that are at least as high as one of them, card for card."""

    def __init__(self, size):
        self.size, self.bits = size, 0

    def add(self, hands):
        listed = bytearray(2**self.size // 8 + 1)
        for hand in hands:
            listed[hand >> 3] |= 1 << (hand & 7)
        new = int.from_bytes(listed, "little")
        while new := new & ~self.bits:
            self.bits |= new
            for card in range(self.size - 1):
                new |= (new & raisable(self.size, card)) << 2**card
        self.bytes = self.bits.to_bytes(len(listed), "little")
        return self

    def __contains__(self, hand):
        return self.bytes[hand >> 3] >> (hand & 7) & 1


def check_position(header, lines):
    deck, result = header["deck"], header["result"]
    bit = {name: 1 << card for card, name in enumerate(deck["cards"])}
    cards, named = bit.values(), [header[place] for place in ("hand", "opponent", "pile")]
    hand, other, pile = (sum(map(bit.get, names)) for names in named)
    require(len(bit) == len(deck["cards"]), "a card is listed twice")
    require(len(set().union(*named)) == sum(map(len, named)), "a card is in two places")
    beats = {(bit[high], bit[low]) for high, low in deck["beats"]}
    for middle in cards:
        beats |= {(a, d) for a, b in beats if b == middle for c, d in beats if c == middle}
    rules = ("standard", "normal").index(deck["play"]), ("strict", "relaxed").index(deck["rule"])
    allows = (lambda a, b: (a, b) not in beats) if rules[1] else (lambda a, b: (b, a) in beats)
    follows = {top: sum(card for card in cards if allows(top, card)) for top in cards}
    every, known, raised = sum(cards), defaultdict(set), [(), ()]  # `known` is by talon and leader
    claims = ((marked("a", at), marked("t", at), who == "A") for who, at in map(str.split, lines))
    if result == "draw":  # Ann need only never lose, so the claims may rest on each other
        for ann, talon, leads in (claims := list(claims)):
            known[2 * talon + leads].add(ann)
        for leads in (0, 1) if beats == {(a, b) for a in cards for b in cards if a > b} else ():
            raised[leads] = Raised(len(bit)).add(known[leads])

    def good(ann, talon, leads):
        return ann in known[2 * talon + leads] or (not talon and ann in raised[leads])

    for ann, talon, leads in claims:
        hands = (ann, every ^ ann ^ talon)[:: 1 if leads else -1]
        holds = ann | talon <= every and ann_forces(good, follows, *hands, talon, leads, 0, *rules)
        require(holds, f"the claim {ann:b} with the talon {talon:b} does not follow")
        known[2 * talon + leads].add(ann)
    start = good, follows, hand, other, every ^ hand ^ other ^ pile
    for moves in {"win": [True], "loss": [False], "draw": [True, False]}[result]:
        require(ann_forces(*start, moves, pile, *rules), "the position does not follow")


def moved(case, weak, strong):
    """A case is the least and the most of each count. Bob's cards make up the difference."""
    changes = weak, -weak - strong, strong
    return tuple((a + by, b + by) for (a, b), by in zip(case, changes, strict=True))


def check_top_cards(header, lines):
    top, lows = header["top"], header["from_cards"] - header["top"]
    require(min(top, lows) > 0 and header["patterns"] == 2**top, "the sizes make no sense")
    follows = {1 << card: -2 << card for card in range(top + 3)}  # weak, middle, strong, the top
    # By case and leader. An induction on a `count` has `inner` facts, which hold only within it.
    facts, count, inner, assumed = {}, None, {}, defaultdict(list)

    @cache
    def covering(case, leads, facts_so_far):
        if case[1] == (0, 0):  # Bob has no low card, so all of Ann's are strong
            case = (0, 0), (0, 0), (1, inf)
        others = [sum(most for _, most in case[:kind] + case[kind + 1 :]) for kind in range(3)]
        spans = [(max(a, lows - rest), b) for (a, b), rest in zip(case, others, strict=True)]
        pairs = ((facts[at, to], zip(spans, at, strict=True)) for at, to in facts if to == leads)
        return [hands for hands, both in pairs if all(c <= a and b <= d for (a, b), (c, d) in both)]

    def is_known(case, leads, held):
        sources = inner.get((case, leads), ()), *covering(case, leads, len(facts))
        return any(held in hands for hands in sources)

    def follows_at_once(case, leads, held):
        weak, middle, strong = (least > 0 for least, _ in case)
        fewer = (held ^ 1 << card for card in range(top) if held >> card & 1)
        if middle and any(is_known(moved(case, 1, 0), leads, less) for less in fewer):
            return True  # Ann could spare a top card
        after = [moved(case, low % 2 + low // 2 % 2 - weak, low // 4 - strong) for low in range(8)]
        good = cache(lambda ann, talon, leads: is_known(after[ann & 7], leads, ann >> 3))
        hands = held << 3 | weak | strong << 2, (2**top - 1 ^ held) << 3 | middle << 1
        return ann_forces(good, follows, *hands[:: 1 if leads else -1], 0, leads)

    for line in lines:
        word, *fields = line.split()
        if word == "induct" and count is None:
            count = ("weak", "middle", "strong").index(*fields)
        elif word == "end":
            for (case, leads), hands in assumed.items():
                successor = moved(case, *[(1, 0), (-1, 0), (0, 1)][count])
                require(all(is_known(successor, leads, h) for h in hands), "an induction fails")
            for key, hands in assumed.items():
                facts.setdefault(key, Raised(top)).add(hands)
            count, inner, assumed = None, {}, defaultdict(list)
        else:
            leader, *counts, places = fields if word == "assume" else [word, *fields]
            case = tuple((int(n[:-1]), inf) if n[-1] == "+" else (int(n), int(n)) for n in counts)
            leads, held = leader == "A", marked("a", places)
            is_clear = all(least > 0 or least == most == 0 for least, most in case)
            require(
                is_clear and (len(case), len(places)) == (3, top), f"cannot read {line.strip()}"
            )
            if word == "assume":
                base = *case[:count], (case[count][0],) * 2, *case[count + 1 :]
                is_open = case[count][1] == case[int(count != 1)][1] == inf
                require(is_open and is_known(base, leads, held), f"no base for: {line.strip()}")
                assumed[case, leads].append(held)
            else:
                require(follows_at_once(case, leads, held), f"this does not follow: {line.strip()}")
            (facts if count is None else inner).setdefault((case, leads), Raised(top)).add([held])

    mixed, some, none = header["mixed"], (1, inf), (0, 0)
    own, other = mixed["own_low_cards"], mixed["other_low_cards"]
    cases = [((own, inf), (other, inf), none), *(((n, n), some, none) for n in range(own))]
    cases += [(some, (n, n), none) for n in range(other)]
    require(count is None and own + other <= lows, "the cases do not cover every deal")
    for key, leads in ("leader", True), ("second", False):
        won = [held for held in range(2**top) if is_known(cases[0], leads, held)]
        always = [held for held in won if all(is_known(case, leads, held) for case in cases)]
        require((len(always), len(won)) == (header[key], mixed[key]), f"{key} is not as stated")


def statement_proved_by(path):
    with (lzma.open if str(path).endswith(".xz") else open)(path, "rt", encoding="utf-8") as file:
        header = json.loads(file.readline())
        kind = header.pop("format"), header.pop("version")
        require(kind == ("kibitz-shed-certificate", 1), "this is no certificate of version 1")
        (check_top_cards if "top" in header else check_position)(header, filter(str.strip, file))
    return json.dumps(header)


if __name__ == "__main__":
    for path in sys.argv[1:] or sys.exit(__doc__):
        try:
            print(f"{path} proves {statement_proved_by(path)}")
        except Exception as error:  # whatever goes wrong, nothing is proved
            sys.exit(f"{path} is REJECTED: {error}")
