"""The panel of what needs attention today."""

from cluckwork.core.context import Farm
from cluckwork.core.messages import msg
from cluckwork.oversight.today import Briefing
from cluckwork.web.charts import Figure, Panel


def panel(farm: Farm, briefing: Briefing) -> Panel:
    notices = briefing.needs_attention
    urgent = sum(each.urgent for each in notices)
    return Panel(
        title=msg("Needs you today"),
        subtitle=msg("{day}", day=briefing.today),
        figures=[
            Figure(msg("Things to see to"), len(notices) + briefing.left_out),
            Figure(msg("Urgent"), urgent, bad=urgent > 0),
        ],
        points=[each.message for each in notices],
    )
