"""Feeds damaged files to a parser. Each must give a result, or a refusal that names the file.

    python scripts/fuzz.py conllu vertical --seconds 600

It needs Linux, for its caps on memory and time. Inputs that fail are kept in the `--keep` folder.
"""

import argparse
import io
import logging
import pickle
import random
import re
import resource
import signal
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import senseshift
from senseshift.analyses.labels.files import read_labels
from senseshift.evaluation.gold import read_gold
from senseshift.evaluation.wordpairs import read_pairs
from senseshift.options.reading import Reading
from senseshift.read.formats.wordlists import read_words
from senseshift.spaces.sources import open_space

MEMORY_BYTES, SECONDS_EACH = 4 << 30, 10
NAME = "fuzzed"

PROSE = """*** START OF THE PROJECT GUTENBERG EBOOK MILLS ***
RT @miller: L'eau turns the _old_ wheel &amp; the ſtone <b>grinds</b> 😀 #flour. A bro-
ken word, a [link](https://example.org/a_(b)) and Mr. İz. צה"ל uͤber ﬁne.

*** END OF THE PROJECT GUTENBERG EBOOK MILLS ***
"""
CONLLU = """# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
# newdoc id = a
# date = 1850-03-12
# text = Vom Rad.
1-2\tVom\t_\t_\t_\t_\t_\t_\t_\t_
1\tVon\tvon\tADP\t_\t_\t3\tcase\t_\t_
2\tdem\tder\tDET\t_\t_\t3\tdet\t_\t_
3\tRad\tRad\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No
3.1\tist\tsein\tAUX\t_\t_\t_\t_\t_\t_
4\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_

# speaker = B
1\tJa\t_\tINTJ\t_\t_\t0\troot\t_\t_

"""
VERTICAL = """<!-- #vrt positional-attributes: word lemma pos -->
<text id="a" date="" datefrom="18500312">
<s>
Mills\tmill\tNN
<g/>
&amp;\t&\tCC
turn\tturn\tVB
.\t.\tSENT
</s>
<speech speaker_name="B">
##1001\t\t
@\t@\tii
Yes\tyes\tUH
</speech>
</text>
"""
TEI = """<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>Mills</title><author>A</author></titleStmt><sourceDesc><date when="1850"/>
</sourceDesc></fileDesc><correspAction type="sent"><date notBefore="1849"/></correspAction>
</teiHeader><text><body><p>A <choice><sic>weel</sic><corr>wheel</corr></choice> tur-<lb/>ns
<note>so</note> o<lb break="no"/>n.</p><u who="#b"><seg><s><w lemma="a|b" msd="UPosTag=NOUN">Mills
</w><w>del<w norm="de" lemma="de"/><w norm="el" lemma="el"/></w><pc join="right">.</pc></s></seg>
</u></body></text></TEI>"""
ALTO = """<alto><Layout><TextBlock><TextLine><String CONTENT="A"/><SP/><String CONTENT="wa"
SUBS_TYPE="HypPart1" SUBS_CONTENT="water"/><HYP CONTENT="-"/></TextLine><TextLine><String
CONTENT="ter," SUBS_TYPE="HypPart2"/><String CONTENT="mill"/></TextLine></TextBlock>
</Layout></alto>"""
USES = """lemma\tdate\tgrouping\tidentifier\tcontext\tindexes_target_token\tindexes_target_sentence
mill_nn\t1850\t1\ta\tThe mill turns.\t4:8\t0:15
mill_nn\t1990\t2\tb\tA paͤper mill shut.\t9:13\t0:19
"""
JSON = [
    '{"text": "A mill.", "meta": {"year": 1850}}\n{"text": "It turns.", "date": -86400000000}\n',
    '{"data": [\n{"text": "A mill.", "year": 1850.0},\n{"text": ["It", "turns"], "year": null}]}',
    '{"text": {"0": "A mill.", "1": "It turns."}, "year": {"0": 1850, "1": "c. 200 BC"}}',
    '{"columns": ["text", "year"], "index": [0], "data": [["A mill.", 1.85e3]]}',
]
CSV = [
    'Title\n\nyear,text\n1850,"A mill, ""old"".\nIt turns."\n12/03/1950 10:00,Yes\n',
    "text\tdate\nA mill.\t1546300800\nIt turns.\t43831\n",
]
SPLINTERS = [
    *"\0\t\n\r \"'<>/&#@_-.,:;=|[]{}()\\*%\u00ad\u0301\u200d\u2028\ufeff\uffff\U0010ffffİ²٣",
    *["\n\n", "\\ud800", "&#xD800;", "&#0;", "null", "NaN", "inf", "1e999", "-1", "0", "9" * 30],
    *["9" * 5000, "[" * 2000, "<p>" * 300, "<!--", "<![CDATA[", "4294967296", "1-99999999"],
]


def corpus(**fixed):
    def read(path, rng):
        options = {"pretokenized": True, "no_cleaning": True, "keep_case": True}
        options |= {"fold_historical": True, "drop_duplicates": True, "language": "fr"}
        options |= {"layer": "lemma", "pos": True} if fixed.get("format") in ANNOTATED else {}
        chosen = {key: value for key, value in options.items() if rng.random() < 0.2}
        senseshift.inspect(path, threads=1, **fixed, **chosen)

    return read


def speeches(path, rng):
    path.with_name(f"{NAME}-meta.tsv").write_text("ID\tDate\nu1\t2017-09-07\nu2\t-\n")
    corpus()(path, rng)


def parquet():
    table = pl.DataFrame({"text": ["A mill.", "It turns."], "year": [1850, None]})
    table.write_parquet(file := io.BytesIO(), compression="uncompressed")
    return file.getvalue()


def histwords(path, rng):
    np.save(matrix := path.with_name(f"{NAME}-w.npy"), np.eye(2))
    open_space(matrix)


ANNOTATED = ("conllu", "vertical", "tei")
PARSERS = {
    "text": (".txt", [PROSE, "##1001 A mill . <p> It @ @ @ turns .\n@@1002 Yes"], corpus()),
    "csv": (".csv", CSV, corpus()),
    "json": (".json", JSON, corpus()),
    "parquet": (".parquet", [parquet()], corpus()),
    "conllu": (".conllu", [CONLLU], corpus(format="conllu")),
    "vertical": (".vrt", [VERTICAL], corpus(format="vertical")),
    "tei": (".xml", [TEI], corpus(format="tei")),
    "alto": (".xml", [ALTO], corpus()),
    "uses": (".csv", [USES], corpus(format="uses")),
    "speeches": (".txt", ["u1\tA mill [[laughter]] turns.\nu2\tYes.\n"], speeches),
    "vectors": (
        ".vec",
        ["2 2\nmill 1 .5\nthe 0 -1e3\n", "mill 1 2\nthe 3 4\n", b"1 2\nmill \0\0\x80?\0\0\0@\n"],
        lambda path, _: open_space(path),
    ),
    "histwords": ("-vocab.pkl", [pickle.dumps(["a", "b"], n) for n in (0, 2, 4)], histwords),
    "words": (".csv", ["# a\nword;n\nmill;1\n", "a, b"], lambda p, _: read_words(p, Reading())),
    "gold": (
        ".csv",
        ["lemma\tchange_graded\nmill\t0,5\nthe\t1\n", "a 1\nb 2\nc 3\nTotal 6\n"],
        lambda path, _: read_gold(path, None, Reading()),
    ),
    "pairs": (".txt", ["w1,w2,score\na,b,1.5\n", "a b 1\nc d 2\n"], lambda p, _: read_pairs(p)),
    "labels": (
        ".csv",
        ["word,use,sense,was,random,step\nmill,a1,'=b,,yes,1\nmill,,c,d,,2\n"],
        lambda path, _: list(read_labels(path)),
    ),
}


def mutated(content, others, rng):
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        pieces = re.findall(rng.choice([rb"(?s)\w+|.", rb"(?s)\w+|.", rb".*\n?"]), content) or [b""]
        at, other = rng.randrange(len(pieces)), rng.choice(others)
        start, splinter = rng.randrange(len(other) + 1), rng.choice(SPLINTERS).encode()
        pieces[at] = rng.choice(
            [
                b"",
                splinter,
                splinter + pieces[at],
                rng.choice(pieces),
                pieces[at] * rng.choice([2, 3, 300]),
                other[start : start + rng.randrange(60)],
                rng.randbytes(1) if rng.random() < 0.3 else splinter,
            ]
        )
        content = b"".join(pieces[: at + 1] if rng.random() < 0.03 else pieces)[:100_000]
    return content


def outcome(read, path, rng):
    """Whether the parser did right, and a few words that tell this outcome from others."""
    signal.setitimer(signal.ITIMER_PROF, SECONDS_EACH)
    try:
        read(path, rng)
    except senseshift.InputError as error:
        named = NAME in str(error)
        return named, f"{'refused' if named else 'file not named'} at {_place(error)}"
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return False, f"{type(error).__name__} at {_place(error)}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return True, "read"


def _place(error):
    frames = [f for f in traceback.extract_tb(error.__traceback__) if "senseshift" in f.filename]
    return f"{Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else "the start"


class TooSlow(BaseException):
    pass


def _too_slow(*_):
    raise TooSlow


def fuzz(name, seconds, keep, rng):
    suffix, samples, read = PARSERS[name]
    inputs = [sample if isinstance(sample, bytes) else sample.encode() for sample in samples]
    seen, faults, tried, end = set(), 0, 0, time.monotonic() + seconds
    started = time.process_time()
    with TemporaryDirectory() as folder:
        path = Path(folder, NAME + suffix)
        while time.monotonic() < end:
            parent = inputs[rng.randrange(rng.choice([len(samples), len(inputs)]))]
            path.write_bytes(content := mutated(parent, inputs, rng))
            right, what = outcome(read, path, rng)
            tried += 1
            if what not in seen or (what == "read" and len(content) < 3000 and tried % 50 == 0):
                inputs.append(content)
            if not right and what not in seen:
                (kept := keep / f"{name}-{(faults := faults + 1)}{suffix}").write_bytes(content)
                print(f"{kept}: {what}", flush=True)
            seen.add(what)
    spent = f"{tried:,} inputs in {time.process_time() - started:.0f} s of CPU"
    print(f"{name}: {spent}, {len(seen)} kinds of outcome, {faults} faults", flush=True)
    return faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parsers", nargs="+", choices=PARSERS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, default=Path("fuzz-faults"))
    given = parser.parse_args()
    given.keep.mkdir(exist_ok=True)
    logging.disable()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _too_slow)
    rng = random.Random(given.seed)
    sys.exit(sum(fuzz(name, given.seconds, given.keep, rng) for name in given.parsers) > 0)
