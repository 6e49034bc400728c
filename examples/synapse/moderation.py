"""One simulated case on the real server. It shares no code with mantic, and reads back what each step caused."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from matrix import ADMIN, ADMIN_2, CLIENT, User, unique

UPLOADED = ("image", "audio", "video", "file", "sticker")
UNDOING = {"banned": "unbanned", "silenced": "unsilenced"}
SECONDS_TO_ACT = 20


@dataclass(frozen=True)
class Staff:
    admin: User
    moderator: User
    reporter: User


class Case:
    def __init__(self, staff: Staff, author: User) -> None:
        self.admin, self.moderator, self.reporter, self.author = staff.admin, staff.moderator, staff.reporter, author
        self.room_id = quote(self.moderator.do("POST", f"{CLIENT}/createRoom", {"preset": "public_chat"})["room_id"])
        self.room = f"{CLIENT}/rooms/{self.room_id}"
        for user in (author, self.reporter):
            user.do("POST", f"{self.room}/join", {})
        self.message = self.media = self.job = ""
        self.state: set[str] = set()

    def post(self, content: str) -> None:
        fields: dict[str, object] = {"msgtype": f"m.{content}", "body": "Simulated"}
        if content in UPLOADED:
            uri = self.author.do("POST", "/_matrix/media/v3/upload?filename=f", unique().encode())["content_uri"]
            fields["url"], self.media = uri, uri.removeprefix("mxc://")
        elif content == "location":
            fields["geo_uri"] = "geo:0,0"
        elif content == "scam_link":
            fields = {"msgtype": "m.text", "body": "Win at https://scam.example/prize"}
        kind = "m.sticker" if content == "sticker" else "m.room.message"
        self.message = quote(self.author.do("PUT", f"{self.room}/send/{kind}/{unique()}", fields)["event_id"])
        self.state.discard("content_removed")
        if content == "scam_link":
            wait_until(self.is_content_removed)

    def report(self, user: User, tags: tuple[str, ...]) -> None:
        user.do("POST", f"{self.room}/report/{self.message}", {"reason": ", ".join(tags)})
        newest = self.admin.do("GET", f"{ADMIN}/event_reports?room_id={self.room_id}")["event_reports"][0]
        self.job = f"{ADMIN}/event_reports/{newest['id']}"
        self.state.discard("report_closed")

    def decide(self, decision: str) -> None:
        admin, moderator, author = self.admin, self.moderator, quote(self.author.id)
        match decision:
            case "dismiss":
                admin.do("DELETE", self.job)
            case "redact":
                moderator.do("PUT", f"{self.room}/redact/{self.message}/{unique()}", {})
            case "kick" | "ban":
                moderator.do("POST", f"{self.room}/{decision}", {"user_id": self.author.id})
            case "unban":
                moderator.do("POST", f"{self.room}/unban", {"user_id": self.author.id})
                self.author.do("POST", f"{self.room}/join", {})
            case "mute":
                levels = moderator.do("GET", f"{self.room}/state/m.room.power_levels")
                levels.setdefault("users", {})[self.author.id] = -1
                moderator.do("PUT", f"{self.room}/state/m.room.power_levels", levels)
            case "quarantine":
                admin.do("POST", f"{ADMIN}/media/quarantine/{self.media}", {})
            case "shadow_ban":
                admin.do("POST", f"{ADMIN}/users/{author}/shadow_ban", {})
            case "suspend":
                admin.do("PUT", f"{ADMIN}/suspend/{author}", {"suspend": True})
            case "lock":
                admin.do("PUT", f"{ADMIN_2}/users/{author}", {"locked": True})
            case "deactivate":
                admin.do("POST", f"{ADMIN}/deactivate/{author}", {"erase": False})
                wait_until(lambda: self.membership() == "leave")
            case "block_room":
                admin.do("PUT", f"{ADMIN}/rooms/{self.room_id}/block", {"block": True})
            case "delete_room":
                task = admin.do("DELETE", f"{ADMIN_2}/rooms/{self.room_id}", {"block": True, "purge": True})
                progress = f"{ADMIN_2}/rooms/delete_status/{task['delete_id']}"
                wait_until(lambda: admin.do("GET", progress)["status"] in ("complete", "failed"))
            case _:
                raise ValueError(f"no such decision: {decision}")

    def new_actions(self) -> set[str]:
        """What has changed since this was last called."""
        before, self.state = self.state, self.read_state()
        return (self.state - before) | {UNDOING[it] for it in before - self.state if it in UNDOING}

    def read_state(self) -> set[str]:
        account = self.admin.do("GET", f"{ADMIN_2}/users/{quote(self.author.id)}")
        membership = self.membership()
        facts = {
            **{flag: account[flag] for flag in ("shadow_banned", "suspended", "locked", "deactivated")},
            "report_closed": self.job and is_gone(self.admin, self.job),
            "content_removed": self.is_content_removed(),
            "media_hidden": self.media and is_gone(self.reporter, f"/_matrix/client/v1/media/download/{self.media}"),
            "removed_from_room": membership == "leave",
            "banned": membership == "ban",
            "room_blocked": self.admin.do("GET", f"{ADMIN}/rooms/{self.room_id}/block")["block"],
            "room_deleted": is_gone(self.admin, f"{ADMIN}/rooms/{self.room_id}"),
            "silenced": not account["shadow_banned"] and not self.can_post(),
        }
        return {name for name, holds in facts.items() if holds}

    def is_content_removed(self) -> bool:
        return not self.reporter.attempt("GET", f"{self.room}/event/{self.message}")[1].get("content")

    def membership(self) -> object:
        member = self.moderator.attempt("GET", f"{self.room}/state/m.room.member/{quote(self.author.id)}")[1]
        return member.get("membership")

    def can_post(self) -> bool:
        message = {"msgtype": "m.text", "body": "Hello?"}
        return self.author.attempt("PUT", f"{self.room}/send/m.room.message/{unique()}", message)[0] == 200


def is_gone(user: User, path: str) -> bool:
    return user.attempt("GET", path)[0] == 404


def wait_until(condition: Callable[[], bool]) -> None:
    """It gives up in silence, and the log then shows what did happen."""
    deadline = time.monotonic() + SECONDS_TO_ACT
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)
