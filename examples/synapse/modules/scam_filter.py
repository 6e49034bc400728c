"""The proactive part of the platform, as a module that Synapse loads. It needs no report to act."""

from collections import Counter
from typing import Any


class ScamFilter:
    """Removes each message with a link to a scam, and bans its author at the last strike."""

    def __init__(self, config: dict[str, int], api: Any) -> None:
        self.api = api
        self.last_strike = config["strikes"]
        self.strikes: Counter[str] = Counter()
        api.register_third_party_rules_callbacks(on_new_event=self.on_new_event)

    async def on_new_event(self, event: Any, state: Any) -> None:
        if event.type == "m.room.message" and "https://scam.example" in event.content.get("body", ""):
            moderator = state["m.room.create", ""].sender
            # The room takes no other event until this callback has returned.
            self.api.run_as_background_process("scam_filter", self.strike, event, moderator)

    async def strike(self, event: Any, moderator: str) -> None:
        self.strikes[event.sender] += 1
        if self.strikes[event.sender] >= self.last_strike:
            await self.api.update_room_membership(moderator, event.sender, event.room_id, "ban")
        # Room versions differ in where they read the target.
        target = {"redacts": event.event_id}
        redaction = {"type": "m.room.redaction", "room_id": event.room_id, "sender": moderator, "content": target}
        await self.api.create_and_send_event_into_room(redaction | target)
