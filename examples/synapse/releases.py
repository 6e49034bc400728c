"""What can go wrong in a release of the server, and what the deployed tests must then say."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Regression:
    name: str
    #: Part of the cause that mantic must give.
    cause: str
    #: A test may fail only if its flow has one of these words. The others are the controls.
    touches: tuple[str, ...]
    #: At which a test must fail, counted from 1.
    step: int = 1
    settings: dict[str, object] = field(default_factory=dict)
    #: A class of modules/seeded.py.
    module: str | None = None
    #: A proxy answers 200 to each POST whose path has this, and does not pass it on.
    swallowed: str | None = None
    #: The scam filter's setting, if it is a wrong one.
    strikes: int | None = None


@dataclass(frozen=True)
class Release:
    number: int
    regressions: tuple[Regression, ...] = ()


FIRST_STEP = (
    Regression(
        "a muted user can still post",
        cause="missing silenced",
        touches=("mute",),
        settings={"default_power_level_content_override": {"public_chat": {"events_default": -1}}},
    ),
    Regression(
        "a ban only kicks", cause="missing banned; extra removed_from_room", touches=("banned",), module="BanOnlyKicks"
    ),
    Regression(
        "a redaction is taken for spam",
        cause="/redact/{{ message }}/{{ unique() }} answered 403",
        touches=("redact", "scam_link"),
        module="RedactionIsSpam",
    ),
    Regression(
        "nobody can be deactivated",
        cause="/deactivate/{{ author.id }} answered 403",
        touches=("deactivate",),
        module="NobodyIsDeactivated",
    ),
    Regression(
        "a proxy swallows quarantines",
        cause="missing media_hidden",
        touches=("quarantine",),
        swallowed="/media/quarantine/",
    ),
)

LOST_REPORTS = Regression("a proxy swallows reports", cause="no review job", touches=("report",), swallowed="/report/")

SECOND_STEP = (
    Regression(
        "an appeal leaves the ban in place",
        cause="missing unbanned, unsilenced",
        touches=("appeal",),
        step=2,
        module="UnbanKeepsBan",
    ),
    Regression(
        "the scam filter waits for a third strike",
        cause="missing banned, silenced",
        touches=("scam_link",),
        step=2,
        strikes=3,
    ),
)
