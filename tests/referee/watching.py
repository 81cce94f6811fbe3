"""Scripted games, told to a referee."""

from tablecam.referee.referee import Referee
from tablecam.simulate.perfect import ticked


def refereed(house, viewing, find_out=(), tick=0.5):
    """The referee after the whole game, and every line that it gave."""
    referee = Referee(house, find_out)
    lines = [line for each in ticked(viewing.timed, viewing.duration, tick) for line in referee.judge(each)]
    return referee, lines + referee.finish(viewing.duration)
