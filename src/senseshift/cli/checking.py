"""`check`."""

from typing import Any

import senseshift
from senseshift.cli.console import out, print_json, print_table, progress_bars, say
from senseshift.cli.parameters import CorpusPath, Json, with_options
from senseshift.options.running import Running
from senseshift.options.settings import CHECK_GROUPS


@with_options(*CHECK_GROUPS, Running)
def check(corpus: CorpusPath, json: Json = False, **options: Any) -> None:
    """Measure the false alarms on your corpus, and how large a change can be found in it."""
    with progress_bars() as progress:
        found = senseshift.check(corpus, progress=progress, **options)
    if json:
        print_json(found)
        return
    say(
        "The corpus was dealt at random into halves of {:,} and {:,} tokens.".format(
            *found["tokens"]
        )
    )
    out.print()
    say("With no change", "bold")
    say(
        "{changed:,} of {tested:,} tested words were marked: a false-alarm rate of "
        "{false_alarm_rate:.2%}. {share_significant:.1%} had p ≤ .05, where 5% is expected.".format(
            **found["control"]
        )
    )
    out.print()
    say("With changes planted", "bold")
    say(
        "{found} of {words} planted words were found; {false_alarms} others were marked.".format(
            **found["planted"]
        )
    )
    if bands := found["bands"]:
        say("In each, a share of the uses in one half was replaced by another word's.")
        print_table(
            [
                "uses in a half",
                *(f"found at {s['share']:.0%}" for s in bands[0]["sizes"]),
                "reliable from",
            ],
            [
                [
                    "{fewest_uses:,} to {most_uses:,}".format(**band),
                    *("{found} of {planted}".format(**size) for size in band["sizes"]),
                    band["smallest_found"] and f"{band['smallest_found']:.0%}",
                ]
                for band in bands
            ],
        )
    say("Real periods also differ in topic, which brings false alarms that this check cannot see.")


COMMANDS = (check,)
