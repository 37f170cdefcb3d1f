"""`check`."""

from typing import Any

import senseshift
from senseshift.cli.console import out, print_json, print_table, progress_bars, say
from senseshift.cli.parameters import CorpusPath, Json, with_options
from senseshift.options.running import Running
from senseshift.options.settings import CHECK_GROUPS

HALVES = "The corpus was split at random into halves of {:,} and {:,} tokens."
CONTROL = (
    "{changed:,} of {tested:,} tested words were marked: a false-alarm rate of "
    "{false_alarm_rate:.2%}."
)
P_VALUES = "{share_significant:.1%} had p ≤ .05, where 5% is expected."
PLANTED = "{found} of {words} planted words were found; {false_alarms} others were marked."


@with_options(*CHECK_GROUPS, Running)
def check(corpus: CorpusPath, json: Json = False, **options: Any) -> None:
    """Measure the false alarms on your corpus, and how large a change can be found in it.

    senseshift check texts.csv --unit author
    """
    with progress_bars() as progress:
        found = senseshift.check(corpus, progress=progress, **options)
    if json:
        print_json(found)
        return
    if found["choice"]:
        say(found["choice"])
    say(HALVES.format(*found["tokens"]))
    out.print()
    say("With no change", "bold")
    say(CONTROL.format(**found["control"]))
    if found["control"]["share_significant"] is not None:
        say(P_VALUES.format(**found["control"]))
    out.print()
    say("With changes planted", "bold")
    say(PLANTED.format(**found["planted"]))
    if found["bands"]:
        say("In each, a share of the uses in one half was replaced by another word's.")
        _print_bands(found["bands"])
    say("Real periods also differ in topic, which brings false alarms that this check cannot see.")


def _print_bands(bands: list[dict[str, Any]]) -> None:
    shares = [f"found at {size['share']:.0%}" for size in bands[0]["sizes"]]
    rows = [
        [
            "{fewest_uses:,} to {most_uses:,}".format(**band),
            *("{found} of {planted}".format(**size) for size in band["sizes"]),
            band["smallest_found"] and f"{band['smallest_found']:.0%}",
        ]
        for band in bands
    ]
    print_table(["uses in a half", *shares, "reliable from"], rows)
