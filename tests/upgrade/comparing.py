"""What "the same answer" means: all that a released reply said still holds. More may be said."""

from fnmatch import fnmatchcase

# Changes that are meant, as patterns of "route or tool: field". Each has a changelog line.
MEANT = (
    "*farm: missing_scopes",  # No old token gains a new scope.
    "cluckwork_*: replayed",
    "*trace*: items",  # A trace lists voided orders too, marked as such.
    "*trace*: totals.orders",
)


def differences(label, old, new, path=""):
    """Pairs of a place and what is wrong there."""
    where = f"{label}: {path or 'the reply'}"
    if any(fnmatchcase(where, pattern) for pattern in MEANT):
        return []
    if isinstance(old, dict) and isinstance(new, dict) and ("code" in old or "code" not in new):
        return [
            fault
            for name in old
            for fault in differences(
                label, old[name], new.get(name, "(missing)"), f"{path}.{name}".lstrip(".")
            )
        ]
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return [(where, f"had {len(old)} items, and now has {len(new)}")]
        pairs = zip(old, new, strict=True)
        return [fault for pair in pairs for fault in differences(label, *pair, path)]
    if path == "next_cursor":  # It is opaque.
        old, new = bool(old), bool(new)
    same = old == new and type(old) is type(new)
    return [] if same else [(where, f"was {old!r:.200}, and is now {new!r:.200}")]
