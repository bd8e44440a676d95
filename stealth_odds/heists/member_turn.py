"""One member's turn: throwing, and then spending. `turn_tables.py` has the tables' axes."""

from collections.abc import Callable
from typing import NamedTuple

from stealth_odds.checks.challenge import Challenge
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.grouping import Floats, Ints, distinct
from stealth_odds.heists.choices import STOP, Alternatives, Choose, Chosen, Moment
from stealth_odds.heists.options import Options
from stealth_odds.heists.purse import Pool
from stealth_odds.heists.turn_tables import (
    add_up,
    chances_after,
    chances_of_endings,
    mix_throws,
    worth_before,
)


class Member(NamedTuple):
    """One member's part in a roll."""

    name: str
    check: Challenge
    contest: Contest
    options: Options
    pool: Pool


class Turn:
    """The chances of one member's turn. It knows no dice, so all whose throws read alike share it.

    Args:
        options: The member's.
        endings: For each position, how the turn ends there, by bonus and throw.
        reading: The member's outcome, by way to settle a tie, ending and observers' best score.
    """

    def __init__(self, options: Options, endings: list[Ints], reading: Ints) -> None:
        self.options, self.endings = options, endings
        codes, self.reading = distinct(reading)  # from here on, it has places among `codes`
        self.codes = tuple(codes.tolist())
        self._count = count = reading.shape[1]
        # A move after which nothing is left to decide can go straight to the chances of each
        # ending, by throw. These are by the place of its position, and its own number there.
        positions = self.options.positions
        self._last_moves = {
            (place, option): chances_of_endings(move, endings[move.leads_to], count)
            for place, position in enumerate(positions)
            for option, move in enumerate(position.moves, 1)
            if len(position.bonuses) == 1 and not positions[move.leads_to].moves
        }
        led_to = {
            move.leads_to
            for place, position in enumerate(positions)
            for option, move in enumerate(position.moves, 1)
            if (place, option) not in self._last_moves
        }
        self._with_tables = sorted({0, *led_to}, reverse=True)
        self.situations = count + sum(endings[place].size for place in self._with_tables)

    @property
    def nbytes(self) -> int:
        """The memory that its endings take."""
        return sum(x.nbytes for x in [self.reading, *self.endings, *self._last_moves.values()])

    def worth(self, on_stopping: Floats, choose: Choose, turn: Moment) -> Floats:
        """The turn's worth, by own points and what follows, from that of each ending."""
        positions, tables = self.options.positions, dict[int, Floats]()
        amounts = [len(on_stopping) - position.paid for position in positions]

        def moves_from(place: int) -> Alternatives:
            for option, move in enumerate(positions[place].moves, 1):
                if (endings := self._last_moves.get((place, option))) is None:
                    worth = worth_before(move, tables[move.leads_to])
                else:
                    worth = mix_throws(endings, on_stopping[: amounts[move.leads_to], None])
                yield (slice(move.price, None),), worth

        for place in self._with_tables:
            tables[place] = on_stopping[: amounts[place]].take(self.endings[place], axis=1)
            choose((*turn, place), tables[place], moves_from(place))
        return mix_throws(self.options.first_throw[None], tables[0])[:, 0, 0]

    def follow(
        self, before: Floats, choice_at: Callable[[int, Floats], Chosen]
    ) -> tuple[Floats, float]:
        """The chances by own points left, ending and what follows; and the points spent."""
        spent, stopped = 0.0, list[Floats]()
        at = {0: mix_throws(self.options.first_throw[:, None], before[:, None, None])}
        for place, position in enumerate(self.options.positions):
            if place not in at:
                continue
            here = at.pop(place)
            if position.moves:
                choice = choice_at(place, here)
            for option, move in enumerate(position.moves, 1):
                if not (is_taken := choice[move.price :] == option).any():
                    continue
                taken = here[move.price :] * is_taken
                spent += move.price * float(taken.sum())
                if (endings := self._last_moves.get((place, option))) is None:
                    at[move.leads_to] = at.get(move.leads_to, 0) + chances_after(move, taken)
                else:
                    stopped.append(mix_throws(endings.T, taken)[:, 0])
            if position.moves:
                here *= choice == STOP
            stopped.append(add_up(self.endings[place], here, self._count))
        total, *parts = sorted(stopped, key=len, reverse=True)  # the first has every amount
        for part in parts:
            total[: len(part)] += part
        return total, spent
