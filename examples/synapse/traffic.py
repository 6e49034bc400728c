"""Simulated traffic: made-up cases, played on the real server, with a log of what the server really did."""

import csv
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from matrix import register, unique
from moderation import Case, Staff


class Step(NamedTuple):
    event: str
    content: str
    tags: tuple[str, ...]
    decision: str = ""


class Noise(Enum):
    NONE = auto()
    #: The reviewer's tool logs the decision, and never sends it.
    LOST = auto()
    #: A second moderator kicks the author at the same moment.
    INTERFERENCE = auto()


Story = tuple[Step, ...]

#: The most frequent first.
STORIES: list[Story] = [
    (Step("report", "text", ("spam",), "redact"),),
    (Step("report", "text", ("off_topic",), "dismiss"),),
    (Step("post", "scam_link", ("scam",)), Step("post", "scam_link", ("scam",))),
    (Step("report", "emote", ("harassment",), "mute"),),
    (Step("report", "image", ("nudity",), "quarantine"),),
    (Step("report", "text", ("harassment", "hate"), "ban"),),
    (Step("report", "notice", ("spam",), "kick"),),
    (Step("report", "text", ("harassment",), "ban"), Step("appeal", "text", ("mistake",), "unban")),
    (Step("report", "file", ("fraud", "malware"), "deactivate"),),
    (Step("report", "video", ("violence",), "suspend"),),
    (Step("report", "location", ("privacy",), "lock"),),
    (Step("report", "sticker", ("spam",), "shadow_ban"),),
    (Step("report", "audio", ("extremism",), "block_room"),),
    (Step("report", "image", ("illegal",), "delete_room"),),
]

CASES_FOR_ONE_NOISY = 30
USERS_AT_ONCE = 4


def plan(cases: int) -> list[tuple[Story, Noise]]:
    """Each story once, the rest by Zipf's law, and a few cases of a single review that go wrong."""
    chance = random.Random(0)
    noisy = max(1, cases // CASES_FOR_ONE_NOISY)
    weights = [1 / rank for rank in range(1, len(STORIES) + 1)]
    drawn = chance.choices(STORIES, weights, k=max(0, cases - noisy - len(STORIES)))
    planned = [(story, Noise.NONE) for story in STORIES + drawn]
    single_reviews = [story for story, _ in planned if len(story) == 1]
    planned += [(chance.choice(single_reviews), (Noise.LOST, Noise.INTERFERENCE)[n % 2]) for n in range(noisy)]
    chance.shuffle(planned)
    return planned


def play(case: Case, story: Story, noise: Noise) -> list[list[str]]:
    """Gives the rows of the log."""
    rows: list[list[str]] = []
    name = unique()
    for step in story:
        if step.event == "post" or not rows:
            case.post(step.content)
        if step.decision:
            case.report(case.author if step.event == "appeal" else case.reporter, step.tags)
            if noise is Noise.INTERFERENCE and step.decision != "kick":
                case.decide("kick")
            if noise is not Noise.LOST:
                case.decide(step.decision)
        actions = "|".join(sorted(case.new_actions()))
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        rows.append([now, name, case.author.id, step.event, step.content, "|".join(step.tags), step.decision, actions])
    return rows


def simulate(port: int, shared_secret: str, cases: int, log: Path) -> None:
    staff = Staff(register(port, shared_secret, is_admin=True), *(register(port, shared_secret) for _ in range(2)))
    with ThreadPoolExecutor(USERS_AT_ONCE) as users:
        played = users.map(lambda it: play(Case(staff, register(port, shared_secret)), *it), plan(cases))
        rows = sorted(row for rows in played for row in rows)
    with log.open("w", newline="") as file:
        csv.writer(file).writerows(
            [["time", "case", "author", "event", "content", "tags", "decision", "actions"], *rows]
        )
