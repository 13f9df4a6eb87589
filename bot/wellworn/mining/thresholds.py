"""The numbers that decide what is mined, each with what goes wrong without it. No flag or setting changes these.

Limits on size, which only bound time and memory, and the details of how a line or a name is read stand in their code.
"""

from typing import NamedTuple

# The proof
MIN_WITNESSES = 3
"""Two may be one person and a copy. Wherever mining asks whether cases share something, it asks for this many."""
MIN_SHARE = 0.7
"""What fewer of the cases do is one way among several. A value that this many use is no placeholder."""
RECENT = 12
"""The newest witnesses are heard, so a practice that has changed loses its old steps."""
HIGH_RISK_WITNESSES, HIGH_RISK_ACTORS = 5, 2
"""One account must not be able to teach a dangerous step, however many sessions it opens."""
DISTINCTIVE_LETTERS = 4
"""A shorter text is found in any page, and would make every claim look copied."""
REWORDED, REWORDED_WITH_ITS_WORDS, REWORDED_HIGH_RISK = 0.7, 0.6, 0.45
"""A sentence this near a claim in meaning asks for it. At 0.5, real guides seem to ask for a third of all work."""
SHARED_PASSAGE = 24
"""This many letters beside a claim, the same in two tasks, were pasted and not thought up twice."""
PASTED_FROM = 80
"""Several people may type one short request. A longer one that they share came from one place, and gives no title."""

# Worth
LEAST_WORTH = 0.6
"""At 0.45 loose topics pass ("Add 3rd party resources"). At 0.8 recipes that guides describe are lost."""
SURE_Z = 1.28
"""A bound with 90% confidence. With bare shares, any five commits that touch the same files are a recipe."""
HALF_LIFE_DAYS = 730
"""Without it, chores that ended years ago are proposed."""
FILE_NEWS = 0.5
"""A file's name tells half as much as a line or a command. Counted whole, any three files pass."""
NEIGHBOURS = 7
"""A recipe is tried on the commits whose titles read most like its own. With 3, those are mostly its own cluster."""
HOPED_LINES = 2
"""Diffs are read only for clusters that would be worth enough with this many lines. It spares most of the reading."""

# Tasks
TEXT_CUTS = (0.04, 0.15, 0.3, 0.45)
"""For sessions, by their words. A tight group can prove lines that the loose one around it cannot."""
JOINED_CUTS = (0.25, 0.35, 0.45, 0.55, 0.65)
"""By words and files. With every other cut, recipes lose steps."""
BLURRED_CUTS = (0.2, 0.4)
"""By verb and kinds of file. Without these, one recipe is proposed once for each folder that it is used in."""
FAMILY_SIZES = (4, 16, 64, 256)
"""A path also counts as the templates that this many paths share. Two new plugins have no path in common."""
SHARED_BY = 0.55
"""A title takes only words that most witnesses use, so a minority cannot word it."""

MOST_MADE = 3
"""A change with more files of one shape than this moves or sweeps them, and makes no one thing."""
NAMED_BY, NAMED_BY_IF_IN_PATH = 0.35, 0.15
"""The share of titles that must use a noun, for a folder's name to name what they make. A plural needs fewer."""
TIMES_AS_OFTEN = 4
"""A file that other changes touch nearly as often does not go with this one."""

SET_FROM = 4
"""This many files of one set are one step."""
MOST_PLACEHOLDERS = 3
"""A name, a folder and a changelog fragment. With more, the cases did unlike things."""
MOST_FOR_A_LIST = 4
"""The list, its manual, a test and the changelog. With more files, a recipe that only edits says too little of each."""
MOST_REGISTERS = 3
"""Where more files name each new thing, they hold its fields and forms, and "register it" would mislead."""
OFTEN_SHARE, MOST_OFTEN = 0.33, 3
"""What a third of the cases did too is worth a mention, and more than three mentions hide the steps."""
MOST_DOUBTFUL, MOST_OF_FEW_CASES = 2, 12
"""With few cases, this many steps may have an exception, among this many. More steps are one copied folder."""
CHORE_RANK = 0.05
"""Releases are the surest and commonest work in any history, and the least worth telling."""

# Files and lines
SAME_VALUE_SHARE = 0.6
"""Two slots are one placeholder if they agree this often. Names are not always spelt alike in a file and its test."""
MOST_EDITED = 3
"""Cases that each edit more files of one kind have no one such file in common."""
MOST_WITH_ONE_VALUE = 2 / 3
"""A path that just misses the quorum must not pass as a template, with a few strays making up the count."""
REQUIRED_SHARE = 0.9
"""A method that fewer new files have is a popular hook, and not one that each must implement."""
LINES_PER_EDIT = 4
"""A recipe gives an edit whole or not at all. A longer one is better read in its example."""
LINES_PER_RECIPE_FILE, LINES_PER_FIX = 2, 16
"""Cases that each made their own thing share pages of boilerplate. One shared edit is itself the lesson."""


# Conventions
class Reliability(NamedTuple):
    share: float
    sure: float
    """The lower bound of the share, which a few lucky cases do not reach."""


USUALLY, ALWAYS = Reliability(0.75, 0.6), Reliability(0.92, 0.8)
"""For a note, and for a warning. Seven changes in a row give a warning."""
TRIED_CHANGES = 40
"""A rule is judged by this many of the newest changes that it applies to. A dozen cannot tell 80% from 95%."""
LONGER_CHANGES = 120
"""A warning must hold over this many too. Forty good changes in a row gave warnings on a tenth of the next ones."""
MOST_OF_A_RUN, MOST_OF_A_MERGE = 2, 10
"""One author's commits of one day are one witness, and forty of them would leave no room for others."""
LATEST_CHANGES = 5
"""Most of these must keep it too, so that a convention is dropped soon after it lapses."""
LAPSED = 0.01
"""It has also lapsed if its newest misses, all in a row, are less likely than this."""
FEWEST_WEEKS = 4
"""Files that went together for a fortnight were one project. A history of under twice this length is excused."""
FEWEST_CHANGES = 5
"""Among thousands of shapes, some go together three times by chance."""
CROWD = 6
"""A file that changes with this many of its kind is no cause and no need by itself. Their set may be."""
MOST_RELEASES = 0.4
"""The files of a release or an upgrade go together, and whoever makes one knows it."""
EXPLAINED = 0.7
"""A rule is not new if better ones speak on this many of its changes."""
REST_SHARE = 0.6
"""A trigger gives way to its busiest part unless this much of the rest keeps the rule too."""
ITS_OWN_CHANGES = 0.1
"""A list changes mostly to take new members. A file that changes far more often is a hub, which imports them."""
MOST_ABOUT_TESTS = 2
"""Every folder has a place for its tests, and a reader needs only the main ones."""
SECOND_HAND = 0.7
"""A trigger that is itself an output is worth less, so that its source is named where history shows one."""
PROPOSED_FROM = 8
"""A convention with fewer witnesses is listed, and proposed only when asked for."""
LISTED_SHARE = 0.8
"""Every site has a few pages that its navigation leaves out."""
MOST_EXCEPTIONS = 4
"""Folders that a trigger leaves out. A longer list is not read."""
MOST_FRAGMENT_NAMES = 4
"""The commonest types show the form."""
MOST_NEEDS = 8
"""More than this is a recipe."""
MOST_CONVENTIONS, MOST_FROM_HISTORY = 12, 20
SWEEP = 30
"""A change to more folders than this has everything in common with everything."""

# Commands, recoveries and corrections
OPTIONAL_BELOW = 0.8
"""A command that a fifth of the successes did without is not needed for success."""
FURTHEST = 25
"""How many commands later a pass can still be put down to a fix."""
MOST_FIXES = 6
"""After more changes than this, nobody can say which one helped."""
CONTRAST_SHARE, LONE_SHARE = 0.5, 0.75
"""How much of a correction others must repeat. With no other side, "don't run tests twice" must keep its last word."""

# Lessons
FIXED_SHARE = 0.5
"""Of those who met an error. Others gave up or went round it, and the outcome shows that the fix works."""
NEARLY_ALWAYS = 0.8
"""A spelling that fails this often is wrong. One that works more often failed for the code's sake."""
SESSIONS_HEARD = 40
"""A habit and a wish are judged by this many of the newest witnesses."""
FEWEST_FOR_A_HABIT = 6
"""Any three sessions on one part of the code run that part's tests."""
PASTED_WISH = ((20, 2), (50, 1))
"""From how many letters one sentence counts for how many witnesses. People do type "use pnpm, not npm" again."""
MOST_LESSONS = 12

# Later work
FOLLOWED = 0.6
"""Work that takes two steps of three has followed the pattern."""
CLEARLY_NEW, CLEARLY_GONE = 0.85, 0.4
"""A step near the quorum comes and goes by chance. Only a clear change is worth a person's review."""


def quorum(cases: int) -> int:
    """The fewest of this many independent cases that prove a claim."""
    return max(MIN_WITNESSES, -(-round(MIN_SHARE * 100) * cases // 100))
