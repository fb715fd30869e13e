"""The cheapest way of asking, exactly, by branch and bound over sets of remaining readings.

A *total* is a cost summed over the readings of a set, so it is a whole number and ties are exact:

    total(S) = 0 if S is settled, else min over v of  cost(v) |S| + sum of total(part), for each reply to v

A set holds every reading that agrees with it wherever it is constant. So its first reading and its
undecided variables name it exactly, and that pair is its key in the memo.
"""

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel, trailing_zeros
from qraq.oracle.workspace import NO_CEILING, Planner, find_needs, power_of_two_above, take_in
from qraq.story.problem import MAX_VARIABLES

_READINGS_PER_STATE = 32  # a larger set counts as several, so that the budget bounds the time too
OVER_BUDGET = -1
# Most stories fit a small memo, which is quick to clear and stays in the cache. The others start again.
_FIRST_SLOTS, _MEMO_GROWTH = 16, 8  # slots for each reading, and a factor
_LOW_BITS = np.uint64(0x7FFF7FFF7FFF7FFF)
_GATHER = np.uint64(0x0000200040008001)  # multiplies the top bit of each value into the top four bits
_MASK, _STATES, _LIMIT, _ANY_WILL_DO = range(4)


@kernel
def _wide(number: int) -> int:
    """numba would compile a callee again for each constant or narrow type that it is given."""
    return int(np.int64(number))


@kernel
def _slot(planner: Planner, key: int) -> int:
    """Where the memo has ``key``, or would put it."""
    mask = planner.counters[_MASK]
    slot = key * 0x9E3779B1 >> 24 & mask
    while planner.memo[slot] and planner.memo[slot] >> 32 != key:
        slot = slot + 1 & mask
    return int(slot)


@kernel
def _nonzero(word: np.uint64) -> int:
    """A bit for each of a word's four values."""
    return int(np.int64(((word + _LOW_BITS) & ~_LOW_BITS) * _GATHER >> np.uint64(60)))


@kernel
def _key_of(planner: Planner, level: int, start: int, stop: int) -> int:
    """0 for a settled set."""
    order, words, first = planner.order, planner.words, planner.order[level, start]
    unsettled, a, b, c, d = False, np.uint64(0), np.uint64(0), np.uint64(0), np.uint64(0)
    for index in range(start + 1, stop):
        reading = np.uint16(order[level, index])
        unsettled |= planner.answers[reading] != planner.answers[first]
        a |= words[reading, 0] ^ words[first, 0]
        b |= words[reading, 1] ^ words[first, 1]
        c |= words[reading, 2] ^ words[first, 2]
        d |= words[reading, 3] ^ words[first, 3]
    if not unsettled:
        return 0
    undecided = _nonzero(a) | _nonzero(b) << 4 | _nonzero(c) << 8 | _nonzero(d) << 12
    return int(np.int64(first) << MAX_VARIABLES | undecided)


@kernel
def _lower_bound(planner: Planner, level: int, start: int, stop: int, key: int) -> int:
    """What the memo knows; or else each reading pays for what it needs, and at least for one query."""
    known = planner.memo[_slot(planner, key)]
    if known:
        return int((known & 0xFFFFFFFF) >> 1)
    undecided, total = key & (1 << MAX_VARIABLES) - 1, 0
    cheapest = min(planner.cheapest[undecided & 255], planner.cheapest[256 + (undecided >> 8)])
    for index in range(start, stop):
        needs = planner.needs[np.uint16(planner.order[level, index])] & undecided
        total += max(planner.summed[np.uint8(needs)] + planner.summed[256 + np.uint8(needs >> 8)], cheapest)
    return total


@kernel
def _split(planner: Planner, level: int, start: int, stop: int, variable: int) -> int:
    """Sort a set by its replies to ``variable`` into the next level. Returns a lower bound on asking it."""
    order, values, spare = planner.order, planner.values, MAX_VARIABLES + 1
    bound, source, left, done, part = planner.costs[variable] * (stop - start), level, stop, start, 0
    while done < stop:
        reply, begin, kept = values[order[source, start], variable], done, start
        for index in range(start, left):
            reading = np.uint16(order[source, index])
            same = values[reading, variable] == reply
            order[level + 1, done] = order[spare, kept] = reading  # both, since a branch would cost more
            done, kept = done + same, kept + (not same)
        source, left = spare, kept
        key = _key_of(planner, level + 1, begin, done)
        lower = _lower_bound(planner, level + 1, begin, done, key) if key else 0
        planner.ends[level, part], planner.keys[level, part], planner.bounds[level, part] = done, key, lower
        bound, part = bound + lower, part + 1
    return int(bound)


@standalone_kernel
def _total(planner: Planner, level: int, start: int, stop: int, key: int, among: int, ceiling: int) -> int:
    """The least total of a set whose first query is ``among`` some variables, if that is below ``ceiling``.

    Otherwise it is a lower bound, at least ``ceiling``. It means nothing once the memo is full.
    """
    undecided = key & (1 << MAX_VARIABLES) - 1
    known = planner.memo[_slot(planner, key)]
    unrestricted, floor = among & undecided == undecided, (known & 0xFFFFFFFF) >> 1
    if unrestricted and (known & 1 or floor >= ceiling):
        return int(floor)
    planner.counters[_STATES] += 1 + (stop - start) // _READINGS_PER_STATE
    queue, queued, rest, size = planner.queue, 0, undecided & among, stop - start
    least = NO_CEILING
    while rest:
        variable, rest = trailing_zeros(rest), rest & rest - 1
        total = planner.costs[variable] * size
        if total < min(least, ceiling):
            total = _split(planner, level, start, stop, variable)
        if total >= min(least, ceiling) or total == planner.costs[variable] * size:  # too dear, or settled
            least = min(least, total)
            continue
        place, entry = queued, total * MAX_VARIABLES + variable
        while place and queue[level, place - 1] > entry:
            queue[level, place], place = queue[level, place - 1], place - 1
        queue[level, place], queued = entry, queued + 1
    for place in range(queued):
        total, variable = divmod(queue[level, place], MAX_VARIABLES)
        to_beat, begin, part = min(least, ceiling), start, 0
        if total < to_beat:
            total = _split(planner, level, start, stop, variable)
        while begin < stop and total < to_beat:
            end, part_key = _wide(planner.ends[level, part]), _wide(planner.keys[level, part])
            if part_key:
                total -= planner.bounds[level, part]
                total += _total(planner, level + 1, begin, end, part_key, part_key, to_beat - total)
                if planner.counters[_STATES] > planner.counters[_LIMIT]:
                    return NO_CEILING
            begin, part = end, part + 1
        least = min(least, total)
        if least < ceiling and level == 0 and planner.counters[_ANY_WILL_DO]:
            return int(least)
    if unrestricted:
        planner.memo[_slot(planner, key)] = key << 32 | least << 1 | (least < ceiling)
    return int(least)


@kernel
def _clear_memo(planner: Planner, size: int) -> None:
    size = min(size, len(planner.memo))
    for slot in range(size):
        planner.memo[slot] = 0
    planner.counters[_MASK], planner.counters[_STATES] = size - 1, 0
    planner.counters[_LIMIT] = min(size // 2, planner.budget)


@standalone_kernel
def _load(values: NDArray, answers: NDArray, variables: int, costs: NDArray, planner: Planner) -> int:
    """Get ready for a story, and return the key of all its readings."""
    for variable in range(variables):
        cost = planner.costs[variable] = costs[variable]
        first, bit = 256 * (variable // 8), 1 << variable % 8
        for lacking in range(first, first + bit):
            planner.summed[lacking + bit] = planner.summed[lacking] + cost
            planner.cheapest[lacking + bit] = min(planner.cheapest[lacking], cost)
    take_in(values, answers, variables, planner)
    planner.counters[_ANY_WILL_DO] = False
    key = _key_of(planner, 0, 0, len(answers))
    if key:
        for variable in range(variables):
            if key >> variable & 1:
                find_needs(planner, len(answers), variable)
        _clear_memo(planner, _FIRST_SLOTS * power_of_two_above(len(answers)))
    return key


@standalone_kernel
def _solve(planner: Planner, size: int, key: int, among: int, ceiling: int) -> int:
    """``_total`` of the set at the start of level 0, with a memo that grows as far as the budget allows."""
    while key:
        total = _total(planner, _wide(0), _wide(0), size, key, among, ceiling)
        if planner.counters[_STATES] <= planner.counters[_LIMIT]:
            return total
        if planner.counters[_LIMIT] == planner.budget:
            return OVER_BUDGET
        _clear_memo(planner, _MEMO_GROWTH * (planner.counters[_MASK] + 1))
    return 0


@kernel
def total_is_within(
    values: NDArray, answers: NDArray, variables: int, costs: NDArray, planner: Planner, ends: tuple[int, int]
) -> bool:
    """Whether the least total is provably within ``ends``, which is much quicker to tell than what it is.

    An end of 0 or ``NO_CEILING`` takes no search.
    """
    key, (lowest, highest) = _load(values, answers, variables, costs, planner), ends
    planner.counters[_ANY_WILL_DO] = True
    if lowest and _solve(planner, len(answers), key, key, lowest) < lowest:
        return False
    return highest == NO_CEILING or 0 <= _solve(planner, len(answers), key, key, highest + 1) <= highest


@kernel
def fill_totals(
    values: NDArray, answers: NDArray, variables: int, costs: NDArray, planner: Planner, totals: NDArray
) -> int:
    """Set each variable's total if it is asked first, and return the least total, or ``OVER_BUDGET``.

    Shapes: ``values[variable, reading]``, ``answers[reading]`` and ``costs[variable]``.
    """
    key, size = _load(values, answers, variables, costs, planner), len(answers)
    least = _solve(planner, size, key, key, _wide(NO_CEILING))
    for variable in range(variables):
        totals[variable] = least + costs[variable] * size
        if least != OVER_BUDGET and key >> variable & 1:
            totals[variable] = _solve(planner, size, key, 1 << variable, _wide(NO_CEILING))
            least = min(least, totals[variable])
    return least


@kernel
def fill_best(
    values: NDArray,
    answers: NDArray,
    variables: int,
    costs: NDArray,
    truth: NDArray,
    planner: Planner,
    table: NDArray,
) -> int:
    """Set ``table[revealed]`` to the best queries, wherever they lead under ``truth``, and to 0 elsewhere.

    Returns the least total at the start, or ``OVER_BUDGET``.
    """
    _load(values, answers, variables, costs, planner)
    for revealed in range(1 << variables):
        table[revealed] = revealed == 0  # until its turn, a state's entry says whether it is reached
    untrue, at_start = planner.keys[MAX_VARIABLES + 1], 0
    for reading in range(len(answers)):
        untrue[reading] = 0
        for variable in range(variables):
            untrue[reading] |= (values[variable, reading] != truth[variable]) << variable
    for revealed in range(1 << variables):
        if not table[revealed]:
            continue
        size = 0
        for reading in range(len(answers)):
            planner.order[0, size] = reading
            size += not untrue[reading] & revealed
        key, table[revealed] = _key_of(planner, 0, 0, size), 0
        least = _solve(planner, size, key, key, _wide(NO_CEILING))
        at_start = at_start if revealed else least
        for variable in range(variables):
            if key >> variable & 1:
                total = _solve(planner, size, key, 1 << variable, least + 1)
                if min(total, least) == OVER_BUDGET:
                    return OVER_BUDGET
                if total == least:
                    table[revealed] |= 1 << variable
                    table[revealed | 1 << variable] = 1
    return at_start
