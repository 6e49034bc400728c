"""Faults on purpose, as modules that Synapse loads."""

from typing import Any

Verdict = tuple[bool, dict[str, Any] | None]


def with_membership(event: Any, membership: str) -> Verdict:
    changed = event.get_dict()
    changed["content"] = {**changed["content"], "membership": membership}
    return True, changed


class BanOnlyKicks:
    def __init__(self, config: object, api: Any) -> None:
        api.register_third_party_rules_callbacks(check_event_allowed=self.check)

    async def check(self, event: Any, state: Any) -> Verdict:
        is_ban = event.type == "m.room.member" and event.membership == "ban"
        return with_membership(event, "leave") if is_ban else (True, None)


class UnbanKeepsBan:
    def __init__(self, config: object, api: Any) -> None:
        api.register_third_party_rules_callbacks(check_event_allowed=self.check)

    async def check(self, event: Any, state: Any) -> Verdict:
        before = state.get(("m.room.member", event.state_key)) if event.type == "m.room.member" else None
        is_unban = before is not None and before.membership == "ban" and event.membership == "leave"
        return with_membership(event, "ban") if is_unban else (True, None)


class RedactionIsSpam:
    def __init__(self, config: object, api: Any) -> None:
        api.register_spam_checker_callbacks(check_event_for_spam=self.is_spam)

    async def is_spam(self, event: Any) -> bool:
        return bool(event.type == "m.room.redaction")


class NobodyIsDeactivated:
    def __init__(self, config: object, api: Any) -> None:
        api.register_third_party_rules_callbacks(check_can_deactivate_user=self.may_deactivate)

    async def may_deactivate(self, user_id: str, by_admin: bool) -> bool:
        return False
